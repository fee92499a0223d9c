#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

namespace stagesim::sim::checks {

/// A work-group's logical time. It starts at 1, and advances at each barrier and each release.
using Time = std::uint32_t;

/// The part of a vector clock for one view of memory: for each actor of each work-group, the time up to which
/// its accesses happen before. It is a persistent Patricia tree, so copying is free and a join costs only as
/// much as the two clocks differ, even when they have entries for every group of a launch.
class ViewClock {
public:
    /// Each leaf of the tree holds the times of this many consecutive actors.
    static constexpr unsigned block_actors = 32;

    ViewClock() = default;
    /// Makes a clock that gives `time` to the actor `first + n` for each set bit n of `actors`.
    ViewClock(std::uint32_t group, std::uint32_t first, std::uint64_t actors, Time time);

    Time at(std::uint32_t group, std::uint32_t actor) const;
    /// No actor's time is later than this.
    Time latest() const { return latest_; }
    void join(const ViewClock& other) {
        if (other.root_ && other.root_ != root_) {
            root_ = joined(root_, other.root_);
            latest_ = std::max(latest_, other.latest_);
        }
    }

    bool is_empty() const { return !root_; }
    /// Compares by identity, so equal clocks that were built separately may compare unequal.
    bool operator==(const ViewClock&) const = default;

private:
    struct Node;
    using Tree = std::shared_ptr<const Node>;

    static Tree joined(const Tree& one, const Tree& other);
    static Tree joined_leaves(const Tree& one, const Tree& other);
    static Tree with_children(const Tree& branch, Tree low, Tree high);

    Tree root_;
    Time latest_ = 0;
};

} // namespace stagesim::sim::checks
