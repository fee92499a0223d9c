#include "isa/analysis/control_flow.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::sim::lowering {
namespace {

constexpr long longest_copied_header = 24;

bool tests_at_top(const Program& program, const ControlFlow& flow, const Loop& loop) {
    const auto leaves_loop = [&](BlockId block) {
        return std::ranges::any_of(program.blocks[block].successors,
                                   [&](BlockId successor) { return !flow.contains(loop, successor); });
    };
    const auto is_exiting_latch = [&](BlockId block) {
        return flow.contains(loop, block) && leaves_loop(block);
    };
    return leaves_loop(loop.header) && std::ranges::none_of(flow.predecessors[loop.header], is_exiting_latch);
}

bool is_cheap_to_copy(const Block& header) {
    const auto is_work = [](const Instruction& instruction) {
        return instruction.opcode != Opcode::move;
    };
    return std::ranges::count_if(header.instructions, is_work) <= longest_copied_header &&
           std::ranges::none_of(header.instructions, is_collective, &Instruction::opcode);
}

struct Rotation {
    BlockId header = 0;
    /// Which of the header's successors lies in the loop.
    std::size_t body_side = 0;
    std::vector<BlockId> entries;
};

void rotate(Program& program, const Rotation& rotation) {
    const BlockId body = program.blocks[rotation.header].successors[rotation.body_side];
    const BlockId top = add_jump_block(program, body, program.blocks[body].instructions.front().location);
    Block& test = program.blocks[rotation.header];
    test.successors[rotation.body_side] = top;
    program.blocks[top].unroll = std::exchange(test.unroll, Block::unroll_unspecified);
    program.blocks.push_back(Block(test));
    for (const BlockId entry : rotation.entries) {
        retarget(program.blocks[entry], rotation.header, program.blocks.size() - 1);
    }
}

} // namespace

void rotate_loops(Program& program, const LoweringOptions& /*options*/) {
    const ControlFlow flow(program);
    std::vector<Rotation> rotations;
    for (const Loop& loop : flow.loops) {
        const Block& header = program.blocks[loop.header];
        if (tests_at_top(program, flow, loop) && is_cheap_to_copy(header)) {
            Rotation rotation{loop.header, flow.contains(loop, header.successors[0]) ? 0U : 1U,
                              flow.predecessors[loop.header]};
            std::erase_if(rotation.entries, [&](BlockId block) { return flow.contains(loop, block); });
            rotations.push_back(std::move(rotation));
        }
    }
    // Rotate the last loop first: a header may be the entry of a later loop, and must be copied with its new
    // target.
    for (auto rotation = rotations.rbegin(); rotation != rotations.rend(); ++rotation) {
        rotate(program, *rotation);
    }
    if (!rotations.empty()) {
        simplify(program);
    }
}

} // namespace stagesim::sim::lowering
