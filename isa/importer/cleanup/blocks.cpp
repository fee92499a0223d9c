#include "isa/importer/cleanup/steps.hpp"
#include "isa/program/control_flow.hpp"

namespace stagesim::isa::cleanup {
namespace {

bool is_only(const Block& block, Opcode terminator) {
    return block.instructions.size() == 1 && block.instructions.front().opcode == terminator;
}

/// An early `return` then leaves at its own line.
void exit_in_place(Program& program, Block& block) {
    if (block.successors.size() == 1 && is_only(program.blocks[block.successors[0]], Opcode::exit)) {
        block.instructions.back().opcode = Opcode::exit;
        block.successors.clear();
    }
}

/// A block with several predecessors stays even if it is empty: it is where their lanes meet again.
void absorb_successors(Program& program, const ControlFlow& flow, Block& block) {
    const auto follows_only_this = [&](BlockId successor) {
        return successor != 0 && flow.predecessors[successor].size() == 1;
    };
    while (block.successors.size() == 1 && follows_only_this(block.successors[0])) {
        Block next = std::exchange(program.blocks[block.successors[0]], {});
        block.instructions.pop_back();
        std::ranges::move(next.instructions, std::back_inserter(block.instructions));
        block.successors = std::move(next.successors);
    }
    for (BlockId& successor : block.successors) {
        while (follows_only_this(successor) && is_only(program.blocks[successor], Opcode::jump)) {
            successor = std::exchange(program.blocks[successor], {}).successors[0];
        }
    }
}

void renumber_blocks(Program& program) {
    const ControlFlow flow(program);
    std::vector<Block> ordered;
    for (const BlockId id : flow.order) {
        ordered.push_back(std::move(program.blocks[id]));
        for (BlockId& successor : ordered.back().successors) {
            successor = flow.position[successor];
        }
    }
    program.blocks = std::move(ordered);
}

} // namespace

void tidy_blocks(Program& program) {
    const ControlFlow flow(program);
    for (auto id = flow.order.rbegin(); id != flow.order.rend(); ++id) {
        exit_in_place(program, program.blocks[*id]);
    }
    const ControlFlow remaining(program);
    for (const BlockId id : remaining.order) {
        absorb_successors(program, remaining, program.blocks[id]);
    }
    renumber_blocks(program);
}

} // namespace stagesim::isa::cleanup
