#include "sim/timing/lowering/analysis/uniformity.hpp"

#include "isa/analysis/dominators.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {

Uniformity::Uniformity(const Program& program) : varies_(program.registers.size()) {
    const ControlFlow flow(program);
    const Dominators dominators(flow);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const BlockId block : flow.order) {
            const std::optional<std::uint32_t> loop = flow.innermost_loop[block];
            const bool is_header = loop && flow.loops[*loop].header == block;
            bool joins_lanes = !is_header && flow.predecessors[block].size() > 1 &&
                               diverges(program.blocks[dominators.parent(block)]);
            for (const Instruction& instruction : program.blocks[block].instructions) {
                // The moves at the start of a block read what its predecessors left.
                joins_lanes = joins_lanes && instruction.opcode == Opcode::move;
                for (const Value& result : instruction.results) {
                    if (!varies_[result.id()] && (joins_lanes || result_varies(instruction))) {
                        varies_[result.id()] = true;
                        has_changed = true;
                    }
                }
            }
        }
    }
}

bool Uniformity::diverges(const Block& block) const {
    const Instruction& last = block.instructions.back();
    return last.opcode == Opcode::branch && !is_uniform(last.operands[0]);
}

bool Uniformity::result_varies(const Instruction& instruction) const {
    const bool follows_operands =
        (only_gives_value(instruction.opcode) && !has_trait(instruction.opcode, Trait::varies_by_lane)) ||
        (instruction.opcode == Opcode::load && instruction.attributes.space != Space::private_memory);
    return !follows_operands || !std::ranges::all_of(instruction.operands, [&](const Value& operand) {
        return is_uniform(operand);
    });
}

} // namespace stagesim::sim::lowering
