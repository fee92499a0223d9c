#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/definitions.hpp"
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

/// Whether the block does nothing but copy values and leave the loop by one of them.
bool only_decides_exit(const Program& program, const ControlFlow& flow, const Loop& loop, BlockId id) {
    const Block& block = program.blocks[id];
    const auto moves = std::ranges::count(block.instructions, Opcode::move, &Instruction::opcode);
    return flow.contains(loop, id) && id != loop.header && moves + 1 == std::ssize(block.instructions) &&
           std::ranges::any_of(block.successors, [&](BlockId next) { return !flow.contains(loop, next); });
}

/// In `while (i < 8 && b)`, lets the first test leave the loop by itself, so that the passes can be counted.
void separate_bounds(Program& program) {
    const ControlFlow flow(program);
    const Definitions definitions(program);
    // The block before the shared test, on the path that skips `b`, and that test.
    std::vector<std::pair<BlockId, BlockId>> shortcuts;
    for (const Loop& loop : flow.loops) {
        const Block& header = program.blocks[loop.header];
        const Instruction* bound = header.successors.size() == 2
                                       ? definitions.writer(header.instructions.back().operands[0])
                                       : nullptr;
        if (bound == nullptr || !has_trait(bound->opcode, Trait::tests_order) ||
            std::ranges::none_of(bound->operands, &Value::is_immediate)) {
            continue;
        }
        const BlockId skip = header.successors[1];
        const bool passes_on = flow.contains(loop, skip) && program.blocks[skip].successors.size() == 1;
        const BlockId test = passes_on ? program.blocks[skip].successors[0] : skip;
        if (flow.predecessors[test].size() > 1 && only_decides_exit(program, flow, loop, test)) {
            shortcuts.emplace_back(passes_on ? skip : loop.header, test);
        }
    }
    for (const auto& [before, test] : shortcuts) {
        program.blocks.push_back(Block(program.blocks[test]));
        retarget(program.blocks[before], test, program.blocks.size() - 1);
    }
    if (!shortcuts.empty()) {
        simplify(program);
    }
}

} // namespace

void rotate_loops(Program& program, const LoweringOptions& /*options*/) {
    separate_bounds(program);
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
