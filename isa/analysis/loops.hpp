#pragma once

#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/definitions.hpp"

namespace stagesim::isa::analysis {

/// A loop with one edge into it and one edge back. It may have several exits.
struct SimpleLoop : Loop {
    BlockId entry = 0;
    BlockId latch = 0;
    bool is_innermost = true;
};

/// A variable carried around a loop: a phi in the header, which reads it from a merge register.
struct LoopVariable {
    Value current;
    Value merge;
    Value initial;
    Value next;
};

/// A variable that moves by a fixed step, and whose next value the latch compares with a fixed bound.
struct Counter : LoopVariable {
    Value step;
    Value bound;
    bool is_signed = true;
    /// The loop goes on when the counter equals the bound.
    bool is_inclusive = false;
    bool is_descending = false;
    /// The loop tests `counter != bound`, so it goes on if the counter steps over the bound.
    bool tests_inequality = false;
};

/// What the passes on loops need to know. It is stale once instructions move.
class Loops {
public:
    explicit Loops(const Program& program);

    std::span<const BlockId> blocks(const Loop& loop) const;
    bool is_invariant(const Loop& loop, const Value& value) const;
    std::optional<LoopVariable> variable(const SimpleLoop& loop, const Value& value) const;
    /// What is added to a variable on each pass, if that is invariant.
    std::optional<Value> step(const SimpleLoop& loop, const Value& value) const;
    /// The latch's successor outside the loop.
    std::optional<BlockId> exit(const SimpleLoop& loop) const;
    std::optional<Counter> counter(const SimpleLoop& loop) const;
    /// How often the header runs if no other exit is taken; nothing unless that is a small constant.
    std::optional<std::uint64_t> trip_count(const SimpleLoop& loop) const;

    const ControlFlow flow;
    const Definitions definitions;
    /// Outer loops before inner ones, and earlier before later.
    std::vector<SimpleLoop> simple;

private:
    std::optional<std::vector<Site>> exit_test(const SimpleLoop& loop) const;
    std::optional<std::uint64_t> simulated_trip_count(const SimpleLoop& loop) const;
    std::optional<std::uint64_t> relative_trip_count(const SimpleLoop& loop) const;

    const Program& program_;
};

} // namespace stagesim::isa::analysis
