#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/target/passes.hpp"

namespace stagesim::sim::lowering {
namespace {

bool uses_acked_memory(const Instruction& instruction, const LoweringOptions& options) {
    const Space space = instruction.attributes.space;
    return is_access(instruction) && space != Space::constant && is_off_chip(space, options);
}

/// A read takes another path than a write, and could overtake it. After a barrier or a fence, another
/// wavefront may be the one that reads.
bool needs_acks(const Instruction& instruction, const LoweringOptions& options) {
    return (uses_acked_memory(instruction, options) && instruction.opcode != Opcode::store) ||
           info(instruction.opcode).unit == Unit::barrier || instruction.opcode == Opcode::fence;
}

bool is_pending_after(const Instruction& instruction, bool was_pending, const LoweringOptions& options) {
    if (uses_acked_memory(instruction, options) && instruction.opcode != Opcode::load) {
        return true;
    }
    const bool is_own_wait = instruction.opcode == Opcode::wait_ack && !instruction.guard;
    return was_pending && !is_own_wait && !needs_acks(instruction, options);
}

/// For each block, whether some path reaches it with a write unacknowledged. Back edges count too.
std::vector<bool> pending_on_entry(const Program& program, const LoweringOptions& options) {
    std::vector<bool> is_pending(program.blocks.size());
    std::vector<BlockId> unsettled;
    for (BlockId id = program.blocks.size(); id-- > 0;) {
        unsettled.push_back(id);
    }
    while (!unsettled.empty()) {
        const Block& block = program.blocks[unsettled.back()];
        bool is_pending_now = is_pending[unsettled.back()];
        unsettled.pop_back();
        for (const Instruction& instruction : block.instructions) {
            is_pending_now = is_pending_after(instruction, is_pending_now, options);
        }
        for (const BlockId successor : block.successors) {
            if (is_pending_now && !is_pending[successor]) {
                is_pending[successor] = true;
                unsettled.push_back(successor);
            }
        }
    }
    return is_pending;
}

} // namespace

void place_wait_acks(Program& program, const LoweringOptions& options) {
    if (options.has_manual_acks) {
        return;
    }
    const std::vector<bool> on_entry = pending_on_entry(program, options);
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        bool is_pending = on_entry[block];
        rewrite_block(program, block, [&](Instruction& instruction, Emitter& emitter) {
            if (is_pending && needs_acks(instruction, options)) {
                emitter.append({Opcode::wait_ack});
            }
            is_pending = is_pending_after(instruction, is_pending, options);
            emitter.append(std::move(instruction));
        });
    }
}

} // namespace stagesim::sim::lowering
