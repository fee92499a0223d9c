#pragma once

#include "sim/machine/violations.hpp"

#include <optional>

namespace stagesim::sim::machine {

class WorkGroup;

/// The work-items of a group that have arrived at a grid barrier.
struct GridWait {
    Arrivals arrivals;
    /// How many grid barriers the launch had completed by then.
    std::uint64_t generation = 0;
};

/// The barrier of a cooperative launch, whose work-groups all run on one thread. As on a card, they may meet
/// at different instructions.
class GridBarrier {
public:
    explicit GridBarrier(std::uint64_t groups) : groups_(groups) {}

    std::uint64_t groups() const { return groups_; }

    /// Sets the group's `grid_wait`.
    void arrive(WorkGroup& group, Arrivals arrivals);
    /// Notes a work-group that has ended. The others go on without it, after a GridDivergence.
    void leave(std::uint64_t group);
    /// Whether the waiting group may go on.
    bool is_open_for(WorkGroup& group);

private:
    std::uint64_t groups_;
    std::uint64_t generation_ = 0;
    std::uint64_t arrived_ = 0;
    std::uint64_t left_ = 0;
    std::uint64_t first_left_ = 0;
};

} // namespace stagesim::sim::machine
