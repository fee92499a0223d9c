#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/trials/advice/idea.hpp"
#include "sim/trials/advice/read_batching.hpp"

#include <fmt/format.h>

// Advice for alternating reads and writes, where each read waits for the write before it or at least starts
// late.
namespace stagesim::sim::advice {
namespace {

constexpr unsigned batch_passes = 4;
/// A loop with more reads than this in a pass is a batch already.
constexpr std::size_t most_reads_to_unroll = 2;

std::vector<const Instruction*> far_reads(const Block& block, const Situation& situation) {
    std::vector<const Instruction*> reads;
    for (const Instruction& instruction : block.instructions) {
        const Space space = instruction.attributes.space;
        if (is_plain_load(instruction) && space != Space::constant && space != Space::private_memory &&
            is_off_chip(space, situation.device.lowering)) {
            reads.push_back(&instruction);
        }
    }
    return reads;
}

double weight_of_reads(const Block& block, const Situation& situation) {
    std::map<unsigned, double> by_line;
    for (const Instruction* read : far_reads(block, situation)) {
        by_line[situation.program.locations[read->location].line] = situation.weight(read->location);
    }
    double weight = 0;
    for (const auto& [line, share] : by_line) {
        weight += share;
    }
    return weight;
}

std::optional<Idea> reorder_block(const Situation& situation, Program program, BlockId block) {
    const std::optional<LocationId> moved =
        move_reads_up(program.blocks[block], Aliasing(program, situation.device.lowering));
    if (!moved) {
        return std::nullopt;
    }
    std::string message = "Do all these reads into variables first, and then the writes, so that ";
    message +=
        situation.matters({Stall::wait_ack})
            ? "one wait_ack serves them all. Now each read waits until the write before it is acknowledged."
            : "the reads are in flight together.";
    Idea idea{situation.place(*moved)};
    idea.variants.push_back({std::move(message), std::move(program)});
    return idea;
}

/// Unrolls a one-block loop that reads and then writes an element or two per pass, and batches its reads.
std::optional<Idea> unroll_block(const Situation& situation, Program program, BlockId block) {
    Block& body = program.blocks[block];
    const std::vector<const Instruction*> reads = far_reads(body, situation);
    std::size_t values = 0;
    for (const Instruction* read : reads) {
        values += read->results.size();
    }
    if (std::ranges::count(body.successors, block) == 0 || values > most_reads_to_unroll ||
        std::ranges::none_of(body.instructions, is_plain_store)) {
        return std::nullopt;
    }
    const LocationId location = reads.front()->location;
    body.unroll = batch_passes;
    unroll_loops(program, {});
    const Aliasing aliasing(program, situation.device.lowering);
    bool has_moved = false;
    for (Block& each : program.blocks) {
        if (std::ranges::count(each.instructions, location, &Instruction::location) > 0) {
            has_moved = move_reads_up(each, aliasing) || has_moved;
        }
    }
    if (!has_moved) {
        return std::nullopt;
    }
    Idea idea{situation.place(location)};
    idea.variants.push_back(
        {fmt::format("Take {0} passes of this loop at once: do their reads into variables "
                     "first, and then their writes, so that the reads wait together.",
                     batch_passes),
         std::move(program)});
    return idea;
}

} // namespace

Ideas batch_reads(const Situation& situation) {
    if (!situation.matters({Stall::wait_ack, Stall::global_memory})) {
        return {};
    }
    Program program = situation.simplified;
    infer_spaces(program);
    rotate_loops(program, situation.device.lowering);
    std::multimap<double, BlockId, std::greater<>> worst_first;
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        const double weight = weight_of_reads(program.blocks[block], situation);
        if (weight >= notable_weight &&
            std::ranges::any_of(program.blocks[block].instructions, is_plain_store)) {
            worst_first.emplace(weight, block);
        }
    }
    constexpr std::size_t most_blocks_tried = 4;
    std::size_t tried = 0;
    Ideas ideas;
    for (auto next = worst_first.begin(); next != worst_first.end() && tried < most_blocks_tried;
         ++next, ++tried) {
        std::optional<Idea> idea = reorder_block(situation, program, next->second);
        if (!idea) {
            idea = unroll_block(situation, program, next->second);
        }
        if (idea && std::ranges::count(ideas, idea->location, &Idea::location) == 0) {
            ideas.push_back(std::move(*idea));
        }
    }
    return ideas;
}

} // namespace stagesim::sim::advice
