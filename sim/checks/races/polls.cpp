#include "sim/checks/races/polls.hpp"

#include <algorithm>

namespace stagesim::sim::checks {
namespace {

using isa::Opcode;

bool is_fence(const isa::Instruction& instruction) {
    return instruction.opcode == Opcode::fence;
}

bool is_nearby(const isa::Instruction& access) {
    return !access.attributes.is_volatile && access.attributes.space != isa::Space::global &&
           access.attributes.space != isa::Space::constant;
}

/// The blocks that one or more steps lead to from `pending`.
template <class Neighbours>
std::set<isa::BlockId> blocks_reached(std::vector<isa::BlockId> pending, Neighbours neighbours_of) {
    std::set<isa::BlockId> reached;
    while (!pending.empty()) {
        const isa::BlockId block = pending.back();
        pending.pop_back();
        for (const isa::BlockId next : neighbours_of(block)) {
            if (reached.insert(next).second) {
                pending.push_back(next);
            }
        }
    }
    return reached;
}

} // namespace

PollFinder::PollFinder(const isa::Program& program)
    : program_(program), flow_(program), users_(program.registers.size()),
      definitions_(program.registers.size()) {
    for (const isa::BlockId block : flow_.order) {
        for (const isa::Instruction& instruction : program.blocks[block].instructions) {
            isa::for_each_use(instruction, [&](const isa::Value& operand) {
                if (operand.is_register()) {
                    users_[operand.id()].push_back({block, &instruction});
                }
            });
            for (const isa::Value& result : instruction.results) {
                definitions_[result.id()].push_back({block, &instruction});
            }
            if (instruction.opcode == Opcode::load && is_nearby(instruction)) {
                nearby_loads_.push_back(&instruction);
            }
        }
    }
    find_blocks_around_fences();
}

void PollFinder::find_blocks_around_fences() {
    std::vector<isa::BlockId> fencing;
    std::ranges::copy_if(flow_.order, std::back_inserter(fencing), [&](isa::BlockId block) {
        return std::ranges::any_of(program_.blocks[block].instructions, is_fence);
    });
    before_fence_ = blocks_reached(fencing, [&](isa::BlockId block) { return flow_.predecessors[block]; });
    after_fence_ =
        blocks_reached(fencing, [&](isa::BlockId block) { return program_.blocks[block].successors; });
}

bool PollFinder::can_precede_fence(isa::BlockId home, const isa::Instruction& instruction) const {
    const std::vector<isa::Instruction>& code = program_.blocks[home].instructions;
    return before_fence_.contains(home) || std::any_of(&instruction, code.data() + code.size(), is_fence);
}

bool PollFinder::can_follow_fence(isa::BlockId home, const isa::Instruction& instruction) const {
    return after_fence_.contains(home) ||
           std::any_of(program_.blocks[home].instructions.data(), &instruction, is_fence);
}

/// The branches and selections that depend on the loaded value.
std::vector<PollFinder::Place> PollFinder::decisions_after(const isa::Instruction& load) const {
    std::set<isa::RegisterId> reached;
    std::vector<isa::RegisterId> pending;
    const auto reach_results = [&](const isa::Instruction& instruction) {
        for (const isa::Value& result : instruction.results) {
            if (reached.insert(result.id()).second) {
                pending.push_back(result.id());
            }
        }
    };
    std::vector<Place> decisions;
    bool is_in_memory = false;
    for (reach_results(load); !pending.empty();) {
        const isa::RegisterId id = pending.back();
        pending.pop_back();
        for (const auto& [block, user] : users_[id]) {
            if (!isa::is_access(*user)) {
                reach_results(*user);
            } else if (user->opcode == Opcode::store && is_nearby(*user) && !is_in_memory) {
                is_in_memory = true;
                std::ranges::for_each(nearby_loads_,
                                      [&](const isa::Instruction* other) { reach_results(*other); });
            }
            if (user->opcode == Opcode::branch || user->opcode == Opcode::select) {
                decisions.push_back({block, user});
            }
            // What only one arm assigns depends on the value too, as in `if (flag) done = true`.
            for (const isa::BlockId arm : program_.blocks[block].successors) {
                if (user->opcode == Opcode::branch && flow_.predecessors[arm].size() == 1) {
                    std::ranges::for_each(program_.blocks[arm].instructions, reach_results);
                }
            }
        }
    }
    return decisions;
}

/// `path` holds the registers that are computed from this value. Meeting one again shows a counter.
bool PollFinder::varies_in(const isa::analysis::Loop& loop, const isa::Value& value,
                           std::set<isa::RegisterId> path) const {
    // No address of a flag takes longer to compute, and the search could be slow on one that does.
    constexpr std::size_t longest_path = 12;
    if (!value.is_register()) {
        return false;
    }
    if (!path.insert(value.id()).second || path.size() > longest_path) {
        return true;
    }
    return std::ranges::any_of(definitions_[value.id()], [&](const Place& definition) {
        const auto varies = [&](const isa::Value& operand) {
            return varies_in(loop, operand, path);
        };
        return flow_.contains(loop, definition.block) &&
               std::ranges::any_of(definition.instruction->operands, varies);
    });
}

bool PollFinder::only_waits(const isa::analysis::Loop& loop, const isa::Instruction& load) const {
    const auto does_other_work = [&](const isa::Instruction& instruction) {
        const bool writes = instruction.opcode == Opcode::store || instruction.opcode == Opcode::atomic;
        const bool is_private = instruction.attributes.space == isa::Space::private_memory;
        return &instruction != &load && ((writes && !is_private) || instruction.opcode == Opcode::barrier);
    };
    for (std::uint32_t position = loop.begin; position < loop.end; ++position) {
        if (std::ranges::any_of(program_.blocks[flow_.order[position]].instructions, does_other_work)) {
            return false;
        }
    }
    return !varies_in(loop, load.operands.front(), {});
}

bool PollFinder::polls(isa::BlockId home, const isa::Instruction& load) const {
    if (load.results.empty() || isa::acquires(load.attributes.order)) {
        return !load.results.empty();
    }
    const std::vector<Place> decisions = decisions_after(load);
    if (!decisions.empty() && can_precede_fence(home, load)) {
        return true;
    }
    if (!flow_.innermost_loop[home]) {
        return false;
    }
    const isa::analysis::Loop& loop = flow_.loops[*flow_.innermost_loop[home]];
    const auto leaves_loop = [&](const Place& decision) {
        return decision.instruction->opcode == Opcode::branch && flow_.contains(loop, decision.block) &&
               !std::ranges::all_of(program_.blocks[decision.block].successors,
                                    [&](isa::BlockId arm) { return flow_.contains(loop, arm); });
    };
    return std::ranges::any_of(decisions, leaves_loop) && only_waits(loop, load);
}

} // namespace stagesim::sim::checks
