#include "tools/lab/answers/trial.hpp"

#include "sim/inputs/formula.hpp"
#include "sim/launch/validate.hpp"
#include "sim/session/simulate.hpp"
#include "sim/timing/devices/device.hpp"
#include "tools/lab/answers/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>

namespace stagesim::tools::answers {
namespace {

Extent evaluate_extent(const std::vector<std::string>& sizes, const sim::inputs::FormulaScope& scope) {
    const auto size = [&](std::size_t dimension) {
        return dimension < sizes.size() ? sim::inputs::evaluate_size(sizes[dimension], scope, most_elements)
                                        : 1;
    };
    return {size(0), size(1), size(2)};
}

/// A run of small whole numbers in random order, so that sums of them are exact. The standard library's
/// shuffle differs between its makers, and this must not.
std::vector<double> distinct_values(std::size_t count, std::mt19937_64& generator) {
    constexpr unsigned largest_first = 100;
    std::vector<double> values(count);
    std::iota(values.begin(), values.end(), static_cast<double>(1 + generator() % largest_first));
    for (std::size_t left = count; left > 1; --left) {
        std::swap(values[left - 1], values[generator() % left]);
    }
    return values;
}

/// As the buffer's type holds them.
std::vector<double> stored(std::vector<double> values, const course::BufferRule& rule) {
    for (double& value : values) {
        const bool is_int = value == std::floor(value) && std::abs(value) <= std::numeric_limits<int>::max();
        if (rule.is_float ? std::abs(value) > std::numeric_limits<float>::max() : !is_int) {
            throw Error(fmt::format("the type of the buffer {} cannot hold {}", rule.name, value));
        }
        value = rule.is_float ? static_cast<float>(value) : value;
    }
    return values;
}

/// Fresh memory for one run.
class TrialMemory {
public:
    TrialMemory(const Trial& trial, const isa::Program& program) {
        for (const Trial::Buffer& buffer : trial.buffers) {
            const std::string& name = buffer.rule.name;
            if (buffer.rule.is_float) {
                floats_[name].assign(buffer.initial.begin(), buffer.initial.end());
                arguments_.emplace(name, floats_[name]);
            } else {
                integers_[name].assign(buffer.initial.begin(), buffer.initial.end());
                arguments_.emplace(name, integers_[name]);
            }
        }
        for (const isa::Parameter& parameter : program.parameters) {
            const auto number = trial.origin.numbers.find(parameter.name);
            if (number != trial.origin.numbers.end()) {
                arguments_.emplace(parameter.name, fmt::format("{}", number->second));
            } else if (!arguments_.contains(parameter.name)) {
                throw Error(fmt::format(
                    "this lab gives no argument named '{}': keep the starter's parameters", parameter.name));
            }
        }
    }

    const Arguments& arguments() const { return arguments_; }

    std::vector<double> contents(const course::BufferRule& rule) const {
        const auto widened = [](const auto& values) {
            return std::vector<double>(values.begin(), values.end());
        };
        return rule.is_float ? widened(floats_.at(rule.name)) : widened(integers_.at(rule.name));
    }

private:
    std::map<std::string, std::vector<int>> integers_;
    std::map<std::string, std::vector<float>> floats_;
    Arguments arguments_;
};

std::vector<std::size_t> wrong_positions(const Trial::Buffer& buffer, const std::vector<double>& actual) {
    std::vector<std::size_t> positions;
    for (std::size_t position = 0; position < actual.size(); ++position) {
        const double expected = buffer.expected[position];
        const double allowed = buffer.rule.tolerance * std::max(std::abs(expected), 1.0);
        if (std::isnan(actual[position]) || std::abs(actual[position] - expected) > allowed) {
            positions.push_back(position);
        }
    }
    return positions;
}

std::optional<WrongElement> first_wrong_element(const course::Rubric& rubric, const Trial& trial,
                                                const isa::Program& program, const TrialMemory& memory) {
    for (const Trial::Buffer& buffer : trial.buffers) {
        const std::vector<double> actual = memory.contents(buffer.rule);
        const std::vector<std::size_t> positions = wrong_positions(buffer, actual);
        if (positions.empty()) {
            continue;
        }
        const std::size_t first = positions.front();
        const TrialMemory fresh(trial, program);
        const sim::inputs::Inputs inputs(program, trial.launch, fresh.arguments(), lab_limits);
        const std::size_t position =
            sim::inputs::slot_position(program, program.parameters, buffer.rule.name);
        const std::uint64_t address = inputs.invocation().arguments[position].address;
        const sim::machine::ExecutionOptions options{
            .wavefront_width = sim::devices::load_device(rubric.device).chip_wavefront_width,
            .acks = rubric.acks,
            .limits = lab_limits};
        static_assert(sizeof(int) == sizeof(float));
        const LastWriter writer =
            find_last_writer(program, inputs.invocation(), options, address + first * sizeof(int));
        return WrongElement{fmt::format("{}[{}]", buffer.rule.name, first),
                            actual[first],
                            buffer.expected[first],
                            positions.size(),
                            writer.name,
                            writer.place};
    }
    return std::nullopt;
}

} // namespace

std::string Trial::name() const {
    std::vector<std::string> numbers;
    numbers.reserve(origin.numbers.size());
    for (const auto& [name, value] : origin.numbers) {
        numbers.push_back(fmt::format("{} = {}", name, value));
    }
    if (origin.is_hidden || numbers.empty()) {
        return origin.is_hidden ? "a hidden input" : "the lab's input";
    }
    return fmt::format("{}", fmt::join(numbers, ", "));
}

Trial make_trial(const course::Rubric& rubric, const course::Case& origin) {
    sim::inputs::FormulaScope scope{.numbers = origin.numbers};
    Trial trial{.origin = origin,
                .launch = {evaluate_extent(rubric.global, scope), evaluate_extent(rubric.local, scope)}};
    sim::launch::validate(trial.launch, lab_limits);
    std::mt19937_64 generator(origin.seed);
    for (const course::BufferRule& rule : rubric.buffers) {
        const std::size_t size = sim::inputs::evaluate_size(rule.size, scope, most_elements);
        trial.buffers.push_back(
            {rule, stored(rule.fill.empty() ? distinct_values(size, generator)
                                            : sim::inputs::evaluate_each(rule.fill, scope, size),
                          rule)});
    }
    for (const Trial::Buffer& buffer : trial.buffers) {
        scope.buffers[buffer.rule.name] = buffer.initial;
    }
    for (auto& [rule, initial, expected] : trial.buffers) {
        expected = rule.expected.empty()
                       ? initial
                       : stored(sim::inputs::evaluate_each(rule.expected, scope, initial.size()), rule);
    }
    return trial;
}

TrialResult run_trial(const course::Rubric& rubric, const Trial& trial, const Kernel& kernel, bool profiles) {
    const Options options{.launch = trial.launch,
                          .device = rubric.device,
                          .threads = 1,
                          .acks = rubric.acks,
                          .times_all_groups = true,
                          .advises = false,
                          .limits = lab_limits};
    const TrialMemory memory(trial, kernel.program());
    TrialResult result{profiles ? run(kernel, memory.arguments(), options)
                                : check(kernel, memory.arguments(), options)};
    if (!result.report.device_refusal.empty()) {
        throw Error(result.report.device_refusal);
    }
    if (result.report.finished) {
        result.first_wrong = first_wrong_element(rubric, trial, kernel.program(), memory);
    }
    return result;
}

} // namespace stagesim::tools::answers
