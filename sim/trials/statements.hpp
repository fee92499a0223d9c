#pragma once

#include "sim/checks/checked_launch.hpp"

namespace stagesim::sim::trials {

/// A line of the source before which a statement can be added.
struct Statement {
    /// Where the new instructions go: before each of these. Inlining and unrolling make several.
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
    /// For each start in the order of the control flow, its statement.
    std::vector<std::size_t> sequence_;
    /// By instruction, how many starts of `sequence_` are not after it.
    std::vector<std::size_t> starts_up_to_;
};

} // namespace stagesim::sim::trials
