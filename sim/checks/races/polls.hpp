#pragma once

#include "isa/analysis/control_flow.hpp"

#include <set>

namespace stagesim::sim::checks {

/// Tells a flag from data by how the program uses it, since `volatile` marks both.
class PollFinder {
public:
    explicit PollFinder(const isa::Program& program);

    /// Whether the load acquires, or leads to a decision and a fence, or ends a loop that only waits for it.
    bool polls(isa::BlockId home, const isa::Instruction& load) const;
    bool can_follow_fence(isa::BlockId home, const isa::Instruction& instruction) const;

private:
    struct Place {
        isa::BlockId block;
        const isa::Instruction* instruction;
    };

    void find_blocks_around_fences();
    bool can_precede_fence(isa::BlockId home, const isa::Instruction& instruction) const;
    std::vector<Place> decisions_after(const isa::Instruction& load) const;
    bool only_waits(const isa::analysis::Loop& loop, const isa::Instruction& load) const;
    bool varies_in(const isa::analysis::Loop& loop, const isa::Value& value,
                   std::set<isa::RegisterId> path) const;

    const isa::Program& program_;
    const isa::analysis::ControlFlow flow_;
    /// These two are indexed by register.
    std::vector<std::vector<Place>> users_;
    std::vector<std::vector<Place>> definitions_;
    /// The loads that could read a value which a work-item has put aside, or passed to its group.
    std::vector<const isa::Instruction*> nearby_loads_;
    /// The blocks whose end can lead to a fence, and those whose start can follow one.
    std::set<isa::BlockId> before_fence_;
    std::set<isa::BlockId> after_fence_;
};

} // namespace stagesim::sim::checks
