#include "isa/analysis/dominators.hpp"
#include "sim/timing/lowering/analysis/uniformity.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

/// The blocks that only this way out of a loop leads to. It is empty unless they do some work, and then go on
/// to meet other lanes.
std::vector<BlockId> arm_from(BlockId first, const Program& program, const ControlFlow& flow,
                              const Dominators& dominators) {
    std::vector<BlockId> arm;
    bool does_work = false;
    for (const BlockId id : std::span(flow.order).subspan(flow.position[first])) {
        if (!dominators.dominates(first, id)) {
            break;
        }
        const std::vector<Instruction>& code = program.blocks[id].instructions;
        if (program.blocks[id].successors.empty() ||
            std::ranges::any_of(code, is_collective, &Instruction::opcode)) {
            return {};
        }
        does_work = does_work || std::ranges::any_of(code, [](const Instruction& each) {
                        return each.opcode != Opcode::move && !is_terminator(each.opcode);
                    });
        arm.push_back(id);
    }
    return does_work && flow.predecessors[first].size() == 1 ? arm : std::vector<BlockId>();
}

} // namespace

// An edge back into the loop that no lane ever takes is enough to make the arm a part of that loop.
void keep_exits_in_loops(Program& program, const LoweringOptions& /*options*/) {
    const ControlFlow flow(program);
    const Dominators dominators(flow);
    const Uniformity uniformity(program);
    // The last block of each arm, and where the loop goes on beside it.
    std::vector<std::pair<BlockId, BlockId>> edges;
    for (const BlockId id : flow.order) {
        const Block& block = program.blocks[id];
        if (!flow.innermost_loop[id] || !uniformity.diverges(block)) {
            continue;
        }
        const Loop& loop = flow.loops[*flow.innermost_loop[id]];
        const unsigned onward_side = flow.contains(loop, block.successors[0]) ? 0 : 1;
        const BlockId onward = block.successors[onward_side];
        const BlockId out = block.successors[1 - onward_side];
        if (flow.contains(loop, out) || flow.predecessors[onward].size() != 1) {
            continue;
        }
        const std::vector<BlockId> arm = arm_from(out, program, flow, dominators);
        if (!arm.empty() && program.blocks[arm.back()].successors.size() == 1) {
            edges.emplace_back(arm.back(), onward);
        }
    }
    for (const auto& [last, onward] : edges) {
        Block& block = program.blocks[last];
        if (block.successors.size() == 1) {
            block.instructions.back().opcode = Opcode::branch;
            block.instructions.back().operands = {Value::predicate(true)};
            block.successors.push_back(onward);
        }
    }
    if (!edges.empty()) {
        tidy_blocks(program);
    }
}

} // namespace stagesim::sim::lowering
