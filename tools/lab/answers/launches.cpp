#include "tools/lab/answers/launches.hpp"

#include "sim/inputs/formula.hpp"
#include "sim/inputs/recipe.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/inputs/slots.hpp"
#include "sim/launch/validate.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::answers {
namespace {

Extent evaluate_extent(const std::vector<std::string>& sizes, const sim::inputs::FormulaScope& scope) {
    const auto size = [&](std::size_t dimension) {
        return dimension < sizes.size() ? sim::inputs::evaluate_size(sizes[dimension], scope, most_elements)
                                        : 1;
    };
    return {size(0), size(1), size(2)};
}

/// Vectors of the right scalar will do, and so will the other sign.
void require_type(const isa::ElementType& taken, const TrialBuffer& buffer, const std::string& name) {
    const bool are_uniform = sim::inputs::is_uniform(taken) && sim::inputs::is_uniform(buffer.element);
    const bool fits =
        taken.is_opaque || (are_uniform ? taken.fields.front().type == buffer.field(0).type
                                        : std::ranges::equal(taken.fields, buffer.element.fields, {},
                                                             &isa::Field::type, &isa::Field::type));
    if (!fits) {
        throw Error(fmt::format(
            "the kernel takes {} as {}, and the lab's buffer {} holds {}: give both the same type", name,
            taken.name, buffer.rule.name, buffer.element.name));
    }
}

} // namespace

Memory initial_memory(const Trial& trial) {
    Memory memory(trial.buffers.size());
    std::ranges::transform(trial.buffers, memory.begin(), &TrialBuffer::initial);
    return memory;
}

Options lab_options(const course::Rubric& rubric) {
    return {.device = rubric.device,
            .threads = 1,
            .acks = rubric.acks,
            .times_all_groups = true,
            .advises = false,
            .limits = lab_limits};
}

Launch launch_for(const course::LaunchRule& rule, const course::Numbers& numbers) {
    const sim::inputs::FormulaScope scope{.numbers = numbers};
    Launch launch{evaluate_extent(rule.global, scope), evaluate_extent(rule.local, scope)};
    launch.dynamic_local_bytes =
        rule.shared.empty() ? 0 : sim::inputs::evaluate_size(rule.shared, scope, most_elements);
    sim::launch::validate(launch, lab_limits);
    return launch;
}

const std::string& source_of(const course::LaunchRule& rule, const std::string& parameter) {
    const auto given = rule.arguments.find(parameter);
    return given == rule.arguments.end() ? parameter : given->second;
}

std::vector<std::string> argument_names(const course::LaunchRule& rule, const isa::Program& program,
                                        const Trial& trial) {
    std::vector<std::string> names(program.parameters.size());
    std::ranges::transform(program.parameters, names.begin(), &isa::Parameter::name);
    for (const TrialBuffer& buffer : trial.buffers) {
        const std::string& name = buffer.rule.name;
        if (std::ranges::count(names, name) == 0 && !rule.arguments.contains(name) &&
            sim::inputs::find_variable(program, name)) {
            names.push_back(name);
        }
    }
    return names;
}

Arguments arguments_for(const course::LaunchRule& rule, const isa::Program& program, const Trial& trial,
                        const course::Numbers& numbers, Memory& memory) {
    Arguments arguments;
    for (const std::string& name : argument_names(rule, program, trial)) {
        const std::string& source = source_of(rule, name);
        const auto parameter = std::ranges::find(program.parameters, name, &isa::Parameter::name);
        const bool is_variable = parameter == program.parameters.end();
        const auto buffer =
            std::ranges::find(trial.buffers, source, [](const TrialBuffer& each) { return each.rule.name; });
        if (buffer != trial.buffers.end()) {
            require_type(is_variable ? program.arrays[*sim::inputs::find_variable(program, name)].element
                                     : sim::inputs::element_of(*parameter),
                         *buffer, name);
            arguments.emplace(
                name, Argument(detail::CallerMemory{memory[buffer - trial.buffers.begin()], !is_variable}));
        } else if (parameter->kind == isa::Parameter::Kind::local_buffer && !rule.shared.empty()) {
            // OpenCL C has its dynamic local memory as a parameter.
            arguments.emplace(name, fmt::format("local:{}", launch_for(rule, numbers).dynamic_local_bytes /
                                                                sim::inputs::element_of(*parameter).bytes));
        } else if (numbers.contains(name) || rule.arguments.contains(name)) {
            arguments.emplace(
                name, fmt::format("{}", sim::inputs::evaluate_each(source, {.numbers = numbers}, 1).front()));
        } else {
            throw Error(
                fmt::format("this lab gives no argument named '{}': keep the starter's parameters", name));
        }
    }
    return arguments;
}

} // namespace stagesim::tools::answers
