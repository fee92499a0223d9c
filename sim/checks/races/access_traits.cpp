#include "sim/checks/races/access_traits.hpp"

#include "isa/analysis/dominators.hpp"

#include <set>

namespace stagesim::sim::checks {
namespace {

/// Follows a loaded value through the registers, to the branches that it decides.
class PollFinder {
public:
    explicit PollFinder(const isa::Program& program)
        : program_(program), flow_(program), dominators_(flow_), users_(program.registers.size()) {
        for (const isa::BlockId block : flow_.order) {
            for (const isa::Instruction& instruction : program.blocks[block].instructions) {
                isa::for_each_use(instruction, [&](const isa::Value& operand) {
                    if (operand.is_register()) {
                        users_[operand.id()].push_back({block, &instruction});
                    }
                });
                if (instruction.opcode == isa::Opcode::fence) {
                    fencing_blocks_.insert(block);
                }
            }
        }
    }

    bool polls(isa::BlockId home, const isa::Instruction& load) const {
        std::set<isa::RegisterId> reached;
        std::vector<isa::RegisterId> pending;
        const auto reach_results = [&](const isa::Instruction& instruction) {
            for (const isa::Value& result : instruction.results) {
                if (reached.insert(result.id()).second) {
                    pending.push_back(result.id());
                }
            }
        };
        for (reach_results(load); !pending.empty();) {
            const isa::RegisterId id = pending.back();
            pending.pop_back();
            for (const auto& [block, user] : users_[id]) {
                if (!isa::is_access(*user)) {
                    reach_results(*user);
                }
                if (user->opcode != isa::Opcode::branch) {
                    continue;
                }
                for (const isa::BlockId arm : program_.blocks[block].successors) {
                    if (leaves_loop(home, block, arm) || leads_to_fence(arm)) {
                        return true;
                    }
                    // What only this arm assigns depends on the value too, as in `if (flag) done = true`.
                    if (flow_.predecessors[arm].size() == 1) {
                        std::ranges::for_each(program_.blocks[arm].instructions, reach_results);
                    }
                }
            }
        }
        return false;
    }

private:
    struct User {
        isa::BlockId block;
        const isa::Instruction* instruction;
    };

    bool leaves_loop(isa::BlockId home, isa::BlockId from, isa::BlockId to) const {
        for (auto loop = flow_.innermost_loop[home]; loop; loop = flow_.loops[*loop].parent) {
            if (flow_.contains(flow_.loops[*loop], from) && !flow_.contains(flow_.loops[*loop], to)) {
                return true;
            }
        }
        return false;
    }

    bool leads_to_fence(isa::BlockId arm) const {
        return flow_.predecessors[arm].size() == 1 &&
               std::ranges::any_of(fencing_blocks_,
                                   [&](isa::BlockId block) { return dominators_.dominates(arm, block); });
    }

    const isa::Program& program_;
    const isa::analysis::ControlFlow flow_;
    const isa::analysis::Dominators dominators_;
    /// By register.
    std::vector<std::vector<User>> users_;
    std::set<isa::BlockId> fencing_blocks_;
};

} // namespace

std::vector<AccessTraits> find_access_traits(const CheckedLaunch& launch) {
    const auto is_volatile = [&](const isa::Instruction* instruction) {
        return launch.is_cuda() && instruction->attributes.is_volatile &&
               instruction->opcode != isa::Opcode::atomic &&
               instruction->attributes.space != isa::Space::private_memory;
    };
    std::optional<PollFinder> finder;
    if (std::ranges::any_of(launch.instructions, is_volatile)) {
        finder.emplace(launch.program);
    }
    std::vector<AccessTraits> all;
    all.reserve(launch.instructions.size());
    for (isa::BlockId block = 0; block < launch.program.blocks.size(); ++block) {
        for (const isa::Instruction& instruction : launch.program.blocks[block].instructions) {
            const bool is_strong = is_volatile(&instruction) || instruction.opcode == isa::Opcode::atomic;
            all.push_back(
                {.is_volatile = is_volatile(&instruction),
                 .polls = finder && is_strong && finder->polls(block, instruction),
                 .is_non_coherent = instruction.attributes.is_read_only,
                 .is_collective = instruction.attributes.is_collective && launch.range.local.count() > 1});
        }
    }
    return all;
}

} // namespace stagesim::sim::checks
