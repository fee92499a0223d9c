#pragma once

#include "sim/checks/checked_launch.hpp"

namespace stagesim::sim::trials {

/// A line of the source before which a statement can be added.
struct Statement {
    /// The instructions before which the addition goes. There are several if the line was inlined or
    /// unrolled.
    std::vector<std::uint32_t> starts;
};

/// A program's statements, in the order of its control flow.
class Statements {
public:
    explicit Statements(const checks::CheckedLaunch& launch);

    /// The places for something that must come between two instructions, the nearest first.
    std::vector<const Statement*> between(std::uint32_t earlier, std::uint32_t later) const;

private:
    std::vector<Statement> statements_;
    /// The statement of each start, in control-flow order.
    std::vector<std::size_t> sequence_;
    /// For each instruction, how many starts in `sequence_` lie at or before it.
    std::vector<std::size_t> starts_up_to_;
};

} // namespace stagesim::sim::trials
