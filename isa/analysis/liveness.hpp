#pragma once

#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/definitions.hpp"

#include <map>

namespace stagesim::isa::analysis {

/// The stretches of the listing in which a register holds a value that is still needed. Instruction n reads
/// at time 2n and writes at 2n + 1.
class LiveRange {
public:
    /// `held` is the value that the register holds. Two ranges may overlap where they hold the same value.
    void add(std::uint64_t start, std::uint64_t end, Value held);
    void add(const LiveRange& other);
    bool clashes_with(const LiveRange& other) const;
    std::size_t size() const { return stretches_.size(); }

private:
    struct Stretch {
        std::uint64_t end = 0;
        Value held;
    };
    /// Keyed by start time. Stretches never overlap.
    using Stretches = std::map<std::uint64_t, Stretch>;

    Stretches::const_iterator first_ending_after(std::uint64_t time) const;

    Stretches stretches_;
};

/// Finds live ranges, one register at a time. It relies on a register with one writer being written before
/// every read.
class Liveness {
public:
    Liveness(const Program& program, const ControlFlow& flow);

    /// Call this only once for each register.
    LiveRange range_of(const Value& value);

private:
    std::uint64_t time_of(Site site) const {
        return block_start_[site.block] + 2 * std::uint64_t{site.index};
    }
    Value value_written(const Value& destination, Site writer) const;

    const Program& program_;
    const ControlFlow& flow_;
    const Definitions definitions_;
    std::vector<std::uint64_t> block_start_{0};
    /// For each block, the register whose live range was last traced through it.
    std::vector<Value> visited_by_;
};

} // namespace stagesim::isa::analysis
