#include "sim/verification/check.hpp"

#include "sim/launch/validate.hpp"
#include "sim/verification/ack_advice.hpp"
#include "sim/verification/barrier_advice.hpp"
#include "sim/verification/fixes.hpp"

namespace stagesim::sim {

Outcome check_launch(const isa::Program& program, const Invocation& invocation, const CheckOptions& options) {
    validate(program, invocation, options.execution.limits);
    const Subject subject(program, invocation);
    GlobalMemory memory(program, invocation);
    Launcher launcher(subject, options.execution, memory);
    Run run = options.advises ? run_with_barrier_advice(launcher) : launcher.run({});
    if (run.finished) {
        add_ack_advice(subject, run);
    }
    Outcome outcome = to_outcome(subject, run);
    if (options.advises) {
        add_fixes(subject, options.execution, memory, run, outcome.findings);
    }
    if (!options.execution.keeps_results) {
        memory.roll_back();
    }
    return outcome;
}

} // namespace stagesim::sim
