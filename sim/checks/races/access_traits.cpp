#include "sim/checks/races/access_traits.hpp"

#include "sim/checks/races/polls.hpp"

#include <algorithm>

namespace stagesim::sim::checks {
namespace {

/// A store raises a flag only in a kernel that polls, and only if a fence can come before it.
void mark_flags(const isa::Program& program, std::vector<AccessTraits>& all) {
    const PollFinder finder(program);
    std::vector<AccessTraits*> fenced_stores;
    auto traits = all.begin();
    for (isa::BlockId block = 0; block < program.blocks.size(); ++block) {
        for (const isa::Instruction& instruction : program.blocks[block].instructions) {
            if (traits->is_volatile || instruction.opcode == isa::Opcode::atomic) {
                traits->polls = finder.polls(block, instruction);
            }
            if (traits->is_volatile && instruction.opcode == isa::Opcode::store &&
                finder.can_follow_fence(block, instruction)) {
                fenced_stores.push_back(&*traits);
            }
            ++traits;
        }
    }
    const bool has_polls = std::ranges::any_of(all, [](AccessTraits each) { return each.polls; });
    for (AccessTraits* store : fenced_stores) {
        store->raises_flag = has_polls;
    }
}

} // namespace

std::vector<AccessTraits> find_access_traits(const CheckedLaunch& launch) {
    std::vector<AccessTraits> all;
    all.reserve(launch.instructions.size());
    for (const isa::Instruction* instruction : launch.instructions) {
        const isa::Attributes& attributes = instruction->attributes;
        const bool is_collective = instruction->opcode == isa::Opcode::copy_async &&
                                   attributes.is_collective && launch.range.local.count() > 1;
        all.push_back(
            {.is_volatile = launch.is_cuda() && attributes.is_volatile &&
                            instruction->opcode != isa::Opcode::atomic &&
                            attributes.space != isa::Space::private_memory,
             .is_non_coherent = attributes.is_read_only,
             .is_collective = is_collective,
             .is_of_whole_group = is_collective && attributes.scope >= isa::Scope::work_group,
             .is_of_whole_warp = attributes.matrix_lanes != 0 && instruction->opcode == isa::Opcode::load});
    }
    if (std::ranges::any_of(all, [](AccessTraits each) { return each.is_volatile; })) {
        mark_flags(launch.program, all);
    }
    return all;
}

} // namespace stagesim::sim::checks
