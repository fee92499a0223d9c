#include "isa/analysis/loops.hpp"
#include "isa/passes/editing.hpp"
#include "isa/passes/passes.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::isa::passes {
namespace {

bool is_only(const Block& block, Opcode terminator) {
    return block.instructions.front().opcode == terminator;
}

/// Redirects edges past blocks that only jump, and turns a jump to a lone `exit` into an `exit`.
bool skip_empty_blocks(Program& program) {
    const analysis::ControlFlow flow(program);
    const auto is_header = [&](BlockId block) {
        return flow.innermost_loop[block] && flow.loops[*flow.innermost_loop[block]].header == block;
    };
    // An empty block where edges meet before a header stays: it keeps the loop simple, and lanes reconverge
    // there.
    std::vector<bool> is_skipped(program.blocks.size());
    bool has_changed = false;
    for (auto id = flow.order.rbegin(); id != flow.order.rend(); ++id) {
        Block& block = program.blocks[*id];
        for (BlockId& successor : block.successors) {
            if (is_skipped[successor]) {
                successor = program.blocks[successor].successors[0];
                has_changed = true;
            }
        }
        if (block.successors.size() == 2 && block.successors[0] == block.successors[1]) {
            end_with_jump(block, block.successors[0]);
            has_changed = true;
        }
        if (block.successors.size() == 1 && is_only(program.blocks[block.successors[0]], Opcode::exit)) {
            block.instructions.back() = program.blocks[block.successors[0]].instructions[0];
            block.successors.clear();
            has_changed = true;
        }
        is_skipped[*id] = is_only(block, Opcode::jump) && !is_header(*id) &&
                          (flow.predecessors[*id].size() == 1 || !is_header(block.successors[0]));
    }
    return has_changed;
}

bool join_straight_blocks(Program& program) {
    const analysis::ControlFlow flow(program);
    bool has_changed = false;
    for (const BlockId id : flow.order) {
        Block& block = program.blocks[id];
        while (block.successors.size() == 1 && flow.predecessors[block.successors[0]].size() == 1 &&
               block.successors[0] != 0) {
            Block next = std::exchange(program.blocks[block.successors[0]], {});
            block.instructions.pop_back();
            std::ranges::move(next.instructions, std::back_inserter(block.instructions));
            block.successors = std::move(next.successors);
            has_changed = true;
        }
    }
    return has_changed;
}

/// Makes an early `return` exit at its own line, and redirects each edge past empty blocks that only that
/// edge reaches.
void skip_private_blocks(Program& program) {
    const analysis::ControlFlow flow(program);
    for (auto id = flow.order.rbegin(); id != flow.order.rend(); ++id) {
        Block& block = program.blocks[*id];
        if (block.successors.size() == 1 && is_only(program.blocks[block.successors[0]], Opcode::exit)) {
            block.instructions.back().opcode = Opcode::exit;
            block.successors.clear();
        }
    }
    const analysis::ControlFlow remaining(program);
    const auto is_skipped = [&](BlockId block) {
        return block != 0 && remaining.predecessors[block].size() == 1 &&
               is_only(program.blocks[block], Opcode::jump);
    };
    for (const BlockId id : remaining.order) {
        std::vector<BlockId>& successors = program.blocks[id].successors;
        for (BlockId& successor :
             std::span(successors).first(successors.size() > 1 ? successors.size() : 0)) {
            while (is_skipped(successor)) {
                successor = program.blocks[successor].successors[0];
            }
        }
    }
}

/// Drops the unreachable blocks, and numbers the others in control-flow order.
void lay_out(Program& program) {
    const analysis::ControlFlow flow(program);
    std::vector<Block> blocks;
    blocks.reserve(flow.order.size());
    for (const BlockId id : flow.order) {
        for (BlockId& successor : blocks.emplace_back(std::move(program.blocks[id])).successors) {
            successor = flow.position[successor];
        }
    }
    program.blocks = std::move(blocks);
}

} // namespace

void tidy_blocks(Program& program) {
    skip_private_blocks(program);
    join_straight_blocks(program);
    lay_out(program);
}

void add_preheaders(Program& program) {
    const std::vector<analysis::SimpleLoop> loops = analysis::Loops(program).simple;
    for (const analysis::SimpleLoop& loop : loops) {
        if (program.blocks[loop.entry].successors.size() > 1) {
            const LocationId location = program.blocks[loop.entry].instructions.back().location;
            const BlockId preheader = add_jump_block(program, loop.header, location);
            retarget(program.blocks[loop.entry], loop.header, preheader);
        }
    }
}

bool clean_control_flow(Program& program) {
    const bool has_skipped = skip_empty_blocks(program);
    const bool has_joined = join_straight_blocks(program);
    lay_out(program);
    return has_skipped || has_joined;
}

} // namespace stagesim::isa::passes
