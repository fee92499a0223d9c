#include "sim/verification/check.hpp"

#include "sim/execution/launcher.hpp"
#include "sim/launch/validate.hpp"

namespace stagesim::sim {

Outcome check_launch(const isa::Program& program, const Invocation& invocation, const CheckOptions& options) {
    validate(program, invocation, options.execution.limits);
    const Subject subject(program, invocation);
    GlobalMemory memory(program, invocation);
    const Run run = Launcher(subject, options.execution, memory).run({});
    if (!options.execution.keeps_results) {
        memory.roll_back();
    }
    return to_outcome(subject, run);
}

} // namespace stagesim::sim
