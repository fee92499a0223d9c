#include "sim/trials/check.hpp"

#include "sim/launch/validate.hpp"
#include "sim/trials/ack_advice.hpp"
#include "sim/trials/barrier_advice.hpp"
#include "sim/trials/fixes.hpp"
#include "sim/trials/other_schedule.hpp"

#include <algorithm>

namespace stagesim::sim::trials {
namespace {

/// Whether a racing read finds its bytes unwritten is a matter of luck, so only the race is reported.
void drop_reads_that_lost_a_race(const checks::CheckedLaunch& launch, checks::Results& results) {
    const std::set<std::uint32_t> racing_lines = results.racing_lines(launch);
    std::erase_if(results.faults, [&](const checks::Fault& fault) {
        return fault.kind == findings::Kind::uninitialized_read &&
               racing_lines.contains(launch.line_key(fault.sites.front().instruction));
    });
}

/// One cause gets one finding: a race or a deadlock stands for the broken rule that allowed it.
void fold_suspicions(checks::Results& results) {
    const auto is_consequence = [](const checks::Fault& fault) {
        return is_race(fault.kind) || fault.kind == findings::Kind::deadlock;
    };
    const auto suspicion = std::ranges::find_if(results.faults, &checks::Fault::is_suspicion);
    const auto consequence = std::ranges::find_if(results.faults, is_consequence);
    if (suspicion != results.faults.end() && consequence != results.faults.end()) {
        consequence->description.explanation += " Note that " + suspicion->description.message + ".";
        std::erase_if(results.faults, [](const checks::Fault& fault) { return fault.is_suspicion; });
    }
}

checks::Outcome check_from(memory::Snapshot& inputs, const checks::CheckedLaunch& launch,
                           const CheckOptions& options) {
    Launcher launcher(launch, options.execution, inputs);
    checks::Results results = options.advises ? run_with_barrier_advice(launcher, options.observer)
                                              : launcher.run({.observer = options.observer});
    add_errors_of_other_schedule(launch, options.execution, inputs, results);
    fold_suspicions(results);
    drop_reads_that_lost_a_race(launch, results);
    if (results.finished) {
        add_ack_advice(launch, results);
    }
    checks::Outcome outcome = to_outcome(launch, results);
    if (options.advises) {
        add_fixes(launch, options.execution, inputs, results, outcome.findings);
    }
    return outcome;
}

} // namespace

checks::Outcome check_launch(const decoding::Executable& executable, const launch::Invocation& invocation,
                             const CheckOptions& options) {
    launch::validate(executable.program, invocation, options.execution.limits);
    memory::Snapshot inputs(*invocation.memory);
    try {
        return check_from(inputs, {executable, invocation}, options);
    } catch (...) {
        inputs.restore();
        throw;
    }
}

std::optional<checks::Outcome> repeat_without_watch(const decoding::Executable& executable,
                                                    const launch::Invocation& invocation,
                                                    const CheckOptions& options,
                                                    const checks::Outcome& earlier) {
    if (options.execution.acks == Acks::manual) {
        return std::nullopt;
    }
    const auto [wavefront_width, pack_size, is_sequential] = earlier.arrangement;
    launch::Invocation packed = invocation;
    packed.launch.local.x *= pack_size;
    const checks::CheckedLaunch launch(executable, packed);
    checks::Plan plan(launch);
    plan.is_sequential = is_sequential;
    memory::Snapshot inputs(*invocation.memory);
    const checks::Results results = attempt(
        launch, options.execution, {},
        {.plan = &plan, .wavefront_width = wavefront_width, .pack_size = pack_size, .is_trusted = true});
    // Whether data can matter also depends on whether there are unwritten values.
    if (results.has_errors() || !results.finished ||
        (results.has_unwritten_values && !earlier.has_unwritten_values)) {
        inputs.restore();
        return std::nullopt;
    }
    return to_outcome(launch, results);
}

} // namespace stagesim::sim::trials
