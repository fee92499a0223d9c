#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace stagesim::sim::checks {

/// A work-group's logical time. It starts at 1, and goes up whenever something publishes what it has done.
using Time = std::uint32_t;

/// The part of a vector clock that concerns one view of memory: for each actor of each work-group, the time
/// up to which its accesses are known. It is a persistent Patricia tree, so copying is free and joining costs
/// only as much as two clocks differ, even when they have heard from every group of a launch.
class ViewClock {
public:
    /// Actors come in blocks of this many.
    static constexpr unsigned block_actors = 32;

    ViewClock() = default;
    /// Knows the actors `first + n` up to `time`, for each bit n of `actors`.
    ViewClock(std::uint32_t group, std::uint32_t first, std::uint64_t actors, Time time);

    Time at(std::uint32_t group, std::uint32_t actor) const;
    void join(const ViewClock& other) {
        if (other.root_ && other.root_ != root_) {
            root_ = joined(root_, other.root_);
        }
    }

    bool is_empty() const { return !root_; }
    /// By identity: equal clocks that were made apart may differ.
    bool operator==(const ViewClock&) const = default;

private:
    struct Node;
    using Tree = std::shared_ptr<const Node>;

    static Tree joined(const Tree& one, const Tree& other);
    static Tree joined_leaves(const Tree& one, const Tree& other);
    static Tree with_children(const Tree& branch, Tree low, Tree high);

    Tree root_;
};

} // namespace stagesim::sim::checks
