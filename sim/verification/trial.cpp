#include "sim/verification/trial.hpp"

#include "sim/inputs/launch_sizes.hpp"
#include "sim/inputs/npy.hpp"
#include "sim/verification/reference.hpp"
#include "sim/verification/telling_values.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <sstream>

namespace stagesim::sim::verification {
namespace {

/// What it takes to set a launch up, in the units of machine::Totals::work.
std::uint64_t set_up_work(const session::PreparedKernel& kernel, const inputs::Inputs& inputs) {
    constexpr std::uint64_t for_any_launch = 5000;
    constexpr std::uint64_t for_each_instruction = 10;
    constexpr std::uint64_t bytes_for_one = 8;
    return for_any_launch + for_each_instruction * kernel.executable.instructions.size() +
           inputs.invocation().memory->allocated_bytes() / bytes_for_one;
}

/// Trials run at the same time, so each takes a copy of the caller's memory.
Argument as_copied(const std::string& name, const Argument& argument) {
    const auto* const memory = std::get_if<detail::CallerMemory>(&argument.value());
    if (memory == nullptr) {
        throw Error(fmt::format("argument {} lies in a Session: give a vector or a text", name));
    }
    return Argument(detail::CallerMemory{memory->bytes, false, memory->numbers});
}

/// Stays the same for the same bytes, so that no other counterexample's file is replaced.
std::string file_name_for(std::string name, std::string_view bytes) {
    std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return fmt::format("{}-{:08x}.npy", name,
                       static_cast<std::uint32_t>(std::hash<std::string_view>()(bytes)));
}

Options for_reference(Options options) {
    options.advises = options.inspects = options.warnings_are_errors = false;
    options.schedule = {};
    options.suppressions.clear();
    return options;
}

} // namespace

TrialRunner::TrialRunner(const Question& question)
    : question_(question), options_(question.options), reference_options_(for_reference(question.options)),
      kernel_(question.kernel, options_) {
    // A warning about one launch may not hold for the range.
    options_.warnings_are_errors = false;
    if (question.verify.reference) {
        reference_.emplace(*question.verify.reference, reference_options_);
    }
}

inputs::Inputs TrialRunner::make_inputs(const isa::Program& program, const LaunchSizes& sizes,
                                        const std::optional<Launch>& given,
                                        const Arguments& arguments) const {
    const bool has_dynamic_size = !sizes.shared.empty() || given;
    return {program,
            inputs::choose_launch(sizes, program, given),
            arguments,
            question_.options.limits,
            nullptr,
            nullptr,
            has_dynamic_size ? inputs::DynamicSize::given : inputs::DynamicSize::left_out};
}

TrialRunner::Prepared TrialRunner::prepare(const Trial& trial) const {
    const isa::Program& program = question_.kernel.program();
    Instance instance = question_.range.at(trial.point);
    Arguments arguments(instance.arguments.begin(), instance.arguments.end());
    for (const auto& [name, argument] : question_.arguments) {
        if (!arguments.contains(name)) {
            arguments.emplace(name, as_copied(name, argument));
        }
    }
    const std::optional<Launch>& given =
        question_.options.launch ? question_.options.launch : program.default_launch;
    inputs::Inputs inputs = make_inputs(program, instance.sizes, given, arguments);
    const TellingValues telling = trial.contents.empty()
                                      ? TellingValues()
                                      : telling_values({kernel_.executable, inputs.invocation()}, instance);
    std::vector<std::size_t> slots;
    for (const FreeBuffer& buffer : instance.free_buffers) {
        const std::size_t slot = inputs::slot_position(program, inputs.slots(), buffer.name);
        fill(inputs.bytes(slot), inputs::element_of(inputs.slots()[slot]), buffer,
             trial.contents_of(slots.size()), telling);
        slots.push_back(slot);
    }
    return {std::move(instance), std::move(arguments), std::move(inputs), std::move(slots)};
}

TrialResult TrialRunner::run_against_reference(const Prepared& prepared,
                                               std::span<const std::uint64_t> free_buffers) {
    const isa::Program& program = question_.kernel.program();
    const isa::Program& reference = reference_->kernel.program();
    const std::map<std::string, std::string> names = match_arguments(program, reference, prepared.arguments);
    Arguments arguments;
    for (const auto& [name, own_name] : names) {
        arguments.emplace(name, prepared.arguments.at(own_name));
    }
    const inputs::Inputs inputs = make_inputs(reference, prepared.instance.reference_sizes,
                                              prepared.inputs.invocation().launch, arguments);
    for (const inputs::Inputs* each : {&prepared.inputs, &inputs}) {
        if (!each->left_out().empty()) {
            throw Error(fmt::format("{} was left out, and a comparison needs every buffer: give it",
                                    each->left_out().front().name));
        }
    }
    std::vector<SharedBuffer> buffers;
    for (std::size_t slot = 0; slot < inputs.slots().size(); ++slot) {
        const auto name = names.find(inputs.slots()[slot].name);
        if (name == names.end() || inputs.bytes(slot).empty()) {
            continue;
        }
        const std::size_t own = inputs::slot_position(program, prepared.inputs.slots(), name->second);
        const SharedBuffer buffer{prepared.inputs.slots()[own], prepared.inputs.bytes(own),
                                  inputs.bytes(slot)};
        if (buffer.of_kernel.size() != buffer.of_reference.size()) {
            throw Error(fmt::format("{} and {} take {} as different types", program.name, reference.name,
                                    name->second));
        }
        if (buffer.slot.kind == isa::Parameter::Kind::buffer) {
            std::ranges::copy(buffer.of_kernel, buffer.of_reference.begin());
            buffers.push_back(buffer);
        }
    }
    session::PartialCheck expected;
    const auto compare = [&](const Report& report) {
        std::vector<Finding> findings;
        if (!report.is_clean()) {
            return findings;
        }
        expected = session::check_in_range(*reference_, inputs, {});
        expected.work += set_up_work(*reference_, inputs);
        if (expected.report.count(Severity::error) != 0) {
            throw Error(fmt::format("the reference {} has an error of its own: {}", reference.name,
                                    expected.report.findings.front().message));
        }
        for (const SharedBuffer& buffer : expected.report.finished ? buffers : std::vector<SharedBuffer>()) {
            if (std::optional<Finding> wrong =
                    compare_outputs(buffer, reference, question_.verify.tolerance)) {
                findings.push_back(std::move(*wrong));
            }
        }
        return findings;
    };
    TrialResult result{session::check_in_range(kernel_, prepared.inputs, free_buffers, compare)};
    result.work += expected.work;
    result.report.interrupted = result.report.interrupted || expected.report.interrupted;
    return result;
}

TrialResult TrialRunner::run(const Trial& trial, unsigned threads, bool inspects) {
    const std::uint64_t limit = question_.options.limits.instructions_per_wavefront;
    options_.threads = reference_options_.threads = threads;
    options_.schedule = trial.schedule;
    options_.advises = trial.advises;
    options_.inspects = inspects;
    options_.limits.instructions_per_wavefront = reference_options_.limits.instructions_per_wavefront =
        std::min(limit, trial.instruction_limit.value_or(limit));
    try {
        const Prepared prepared = prepare(trial);
        std::vector<std::uint64_t> free_buffers(prepared.free_slots.size());
        std::ranges::transform(prepared.free_slots, free_buffers.begin(),
                               [&](std::size_t slot) { return prepared.inputs.address_of(slot); });
        const bool compares = reference_ && std::ranges::all_of(trial.contents, &Contents::are_moderate);
        TrialResult result =
            compares ? run_against_reference(prepared, free_buffers)
                     : TrialResult{session::check_in_range(kernel_, prepared.inputs, free_buffers)};
        // How far a launch gets before it is halted depends on the number of threads.
        result.work = (result.report.finished ? result.work : 0) + set_up_work(kernel_, prepared.inputs);
        return result;
    } catch (const Error& error) {
        return {{.work = options_.limits.instructions_per_wavefront}, error.what()};
    }
}

Counterexample TrialRunner::describe(const Trial& trial) {
    const Prepared prepared = prepare(trial);
    const Instance& instance = prepared.instance;
    Counterexample example{.values = question_.range.values_text(trial.point),
                           .sizes = instance.sizes,
                           .reference_sizes = instance.reference_sizes,
                           .arguments = instance.arguments,
                           .schedule = trial.schedule};
    for (std::size_t number = 0; number < instance.free_buffers.size(); ++number) {
        const FreeBuffer& buffer = instance.free_buffers[number];
        const isa::Parameter& slot = prepared.inputs.slots()[prepared.free_slots[number]];
        const std::span<const std::byte> bytes = prepared.inputs.bytes(prepared.free_slots[number]);
        std::optional<std::string> recipe = recipe_for(bytes, slot, buffer, trial.contents_of(number));
        if (!recipe) {
            std::ostringstream file;
            inputs::write_npy(file, bytes, inputs::element_of(slot));
            recipe = file_name_for(buffer.name, file.view());
            example.files[*recipe] = std::move(file).str();
        }
        example.arguments[buffer.name] = buffer.argument(*recipe);
    }
    return example;
}

} // namespace stagesim::sim::verification
