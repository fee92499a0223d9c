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

} // namespace stagesim::sim::trials
