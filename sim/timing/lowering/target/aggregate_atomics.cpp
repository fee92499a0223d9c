#include "sim/timing/lowering/analysis/uniformity.hpp"
#include "sim/timing/lowering/target/passes.hpp"

namespace stagesim::sim::lowering {
namespace {

// As in nvcc's code for sm_90: one lane is elected to add for the whole warp. It then broadcasts the old
// value, and each lane adds the contributions of the lanes before it.
constexpr unsigned electing_instructions = 5;
constexpr unsigned sharing_instructions = 5;

} // namespace

void aggregate_atomics(Program& program, const LoweringOptions& /*options*/) {
    const Uniformity uniformity(program);
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        const bool is_aggregated =
            instruction.opcode == Opcode::atomic && instruction.attributes.operation == Operation::add &&
            uniformity.is_uniform(instruction.operands[0]) &&
            (instruction.attributes.space == Space::global || !instruction.results.empty());
        for (unsigned count = 0; is_aggregated && count < electing_instructions; ++count) {
            emitter.append(marker(Marker::integer, "elect one lane to add for all"));
        }
        if (is_aggregated) {
            instruction.attributes.is_aggregated = true;
        }
        emitter.append(instruction);
        for (unsigned count = 0;
             is_aggregated && !instruction.results.empty() && count < sharing_instructions; ++count) {
            emitter.append(
                marker(Marker::integer, "give each lane the atomic's result", instruction.results));
        }
    });
}

} // namespace stagesim::sim::lowering
