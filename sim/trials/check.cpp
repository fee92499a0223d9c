#include "sim/trials/check.hpp"

#include "sim/launch/validate.hpp"
#include "sim/trials/ack_advice.hpp"
#include "sim/trials/barrier_advice.hpp"
#include "sim/trials/fixes.hpp"
#include "sim/trials/other_schedule.hpp"

#include <algorithm>

namespace stagesim::sim::trials {
namespace {

/// A read that races with a write finds the bytes unwritten or not, by luck. The race says all there is to
/// say.
void drop_reads_that_lost_a_race(const checks::Subject& subject, machine::Run& run) {
    const std::set<std::uint32_t> racing_lines = run.racing_lines(subject);
    std::erase_if(run.faults, [&](const checks::Fault& fault) {
        return fault.kind == checks::Kind::uninitialized_read &&
               racing_lines.contains(subject.line_key(fault.sites.front().instruction));
    });
}

} // namespace

machine::Outcome check_launch(const isa::Program& program, const launch::Invocation& invocation,
                              const CheckOptions& options) {
    validate(program, invocation, options.execution.limits);
    const checks::Subject subject(program, invocation);
    memory::GlobalMemory memory(program, invocation);
    machine::Launcher launcher(subject, options.execution, memory);
    machine::Run run = options.advises ? run_with_barrier_advice(launcher) : launcher.run({});
    add_races_of_other_schedule(subject, options.execution, memory, run);
    drop_reads_that_lost_a_race(subject, run);
    if (run.finished) {
        add_ack_advice(subject, run);
    }
    machine::Outcome outcome = to_outcome(subject, run);
    if (options.advises) {
        add_fixes(subject, options.execution, memory, run, outcome.findings);
    }
    if (!options.execution.keeps_results) {
        memory.roll_back();
    }
    return outcome;
}

} // namespace stagesim::sim::trials
