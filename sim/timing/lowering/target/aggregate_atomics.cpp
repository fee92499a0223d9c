#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

// As in nvcc's code for sm_90: one lane is elected to add for the whole warp. It then broadcasts the old
// value, and each lane adds the contributions of the lanes before it.
constexpr unsigned electing_instructions = 5;
constexpr unsigned sharing_instructions = 5;

} // namespace

void aggregate_atomics(Program& program, const LoweringOptions& /*options*/) {
    // Whether each register is the same in all lanes. A merge may follow a divergent branch, so it never is.
    std::vector<bool> is_same_for_all(program.registers.size());
    const auto is_uniform = [&](const Value& value) {
        return !value.is_register() || is_same_for_all[value.id()];
    };
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        if (is_speculable(instruction.opcode) && instruction.opcode != Opcode::move) {
            is_same_for_all[instruction.results[0].id()] =
                !has_trait(instruction.opcode, Trait::varies_by_lane) &&
                std::ranges::all_of(instruction.operands, is_uniform);
        }
        const bool is_aggregated =
            instruction.opcode == Opcode::atomic && instruction.attributes.operation == Operation::add &&
            is_uniform(instruction.operands[0]) &&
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
