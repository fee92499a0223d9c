#include "sim/checks/outcome.hpp"

#include "sim/checks/attempt.hpp"
#include "sim/launch/validate.hpp"

namespace stagesim::sim::checks {

Outcome to_outcome(const CheckedLaunch& launch, const Results& results) {
    Outcome outcome{{}, results.printed, results.finished, results.interrupted, results.executed};
    outcome.passed_limit = results.passed_limit;
    outcome.reach = results.reach;
    outcome.work = results.work;
    outcome.replayed_groups = results.replayed_groups;
    outcome.branches = results.branches;
    outcome.has_unwritten_values = results.has_unwritten_values;
    outcome.arrangement = results.arrangement;
    for (const Fault& fault : results.faults) {
        outcome.findings.push_back(to_finding(launch, fault));
    }
    return outcome;
}

Outcome observe_launch(const Executable& executable, const launch::Invocation& invocation,
                       const ExecutionOptions& options, std::span<const std::uint64_t> groups,
                       Observer& observer, const Pacing& pacing) {
    launch::validate(executable.program, invocation, options.limits);
    const CheckedLaunch launch(executable, invocation);
    return to_outcome(launch,
                      attempt(launch, options, {.groups = groups, .observer = &observer, .pacing = pacing},
                              {.wavefront_width = options.lanes()}));
}

} // namespace stagesim::sim::checks
