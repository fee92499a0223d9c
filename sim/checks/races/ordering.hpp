#pragma once

#include "sim/checks/checked_launch.hpp"
#include "sim/checks/races/clock.hpp"

#include <unordered_map>

namespace stagesim::sim::checks {

/// The views of memory that are ordered separately. Fence flags choose among the address spaces, and a bulk
/// copy sees an ordinary write only through a proxy fence.
enum class View : std::uint8_t { local, global, local_by_async_proxy, global_by_async_proxy };

constexpr View view_of(isa::Space space) {
    return space == isa::Space::local ? View::local : View::global;
}

constexpr bool is_generic(View view) {
    return view == View::local || view == View::global;
}

constexpr View by_async_proxy(View view) {
    return view == View::local ? View::local_by_async_proxy : View::global_by_async_proxy;
}

/// The accesses that happen before some point: a clock for each view of memory.
class VectorClock {
public:
    const ViewClock& operator[](View view) const { return clocks_[static_cast<unsigned>(view)]; }
    ViewClock& operator[](View view) { return clocks_[static_cast<unsigned>(view)]; }
    void join(const VectorClock& other, std::uint32_t fences = isa::all_fences);
    bool operator==(const VectorClock&) const = default;

private:
    std::array<ViewClock, 4> clocks_;
};

/// When something happened, and who did it.
struct Moment {
    std::uint32_t group = 0;
    Actor actor = 0;
    Time time = 0;
};

/// What has been released through each atomic variable, keyed by its address.
using Releases = std::unordered_map<std::uint64_t, VectorClock>;

/// The happens-before relation, as seen from one work-group. A barrier only advances a counter; vector clocks
/// are used only once finer synchronisation occurs.
class Ordering {
public:
    /// An inactive ordering ignores every event, which saves time if no check will query it.
    /// `device_releases` is null if work-groups cannot communicate.
    Ordering(std::uint32_t items, bool is_active, Releases* device_releases);

    void begin_group(std::uint32_t group);
    bool is_active() const { return is_active_; }
    Moment now(Actor actor) const { return {group_, actor, now_}; }

    /// Whether what happened at `moment` is ordered before the present of `viewer`, a work-item or the whole
    /// group.
    bool knows(Actor viewer, View view, const Moment& moment) const {
        const bool is_in_program_order = moment.group == group_ && moment.actor == viewer && is_generic(view);
        return is_in_program_order || is_behind_barrier(view, moment) ||
               (has_clocks_ && clocks_know(viewer, view, moment));
    }

    bool is_behind_barrier(View view, const Moment& moment) const {
        return moment.group == group_ && !actors::is_copy(moment.actor) &&
               moment.time <= barrier_times_[static_cast<unsigned>(view)];
    }

    void barrier(std::uint32_t fences);
    /// Returns a clock that covers all that these work-items have done or acquired.
    VectorClock release(std::uint32_t first_item, LaneMask lanes);
    /// Returns a clock that covers every operation started so far on the queue `copies`.
    VectorClock completion(Actor copies);
    void acquire(std::uint32_t first_item, LaneMask lanes, const VectorClock& vector_clock);
    void acquire_in_whole_group(const VectorClock& vector_clock);

    void fence(std::uint32_t first_item, LaneMask lanes, std::uint32_t fences,
               const isa::Attributes& attributes);
    void proxy_fence(std::uint32_t first_item, LaneMask lanes);
    /// The acquire half and the release half of an atomic. The access is checked between the two calls.
    void read_atomic(std::uint32_t item, isa::Space space, std::uint64_t address,
                     const isa::Attributes& attributes, bool acquires);
    void write_atomic(std::uint32_t item, isa::Space space, std::uint64_t address,
                      const isa::Attributes& attributes);

private:
    /// A work-item's state for ordering by a fence plus a relaxed atomic: what its fences have released and
    /// what its atomics have observed, at work-group scope and at device scope.
    struct Fencing {
        VectorClock released_to_group;
        VectorClock released_to_device;
        VectorClock observed_in_group;
        VectorClock observed_in_device;
    };

    bool clocks_know(Actor viewer, View view, const Moment& moment) const;
    bool reaches_device(isa::Space space, const isa::Attributes& attributes) const;
    Fencing& fencing(std::uint32_t item);

    bool is_active_;
    Releases* device_releases_;
    std::uint32_t group_ = 0;
    Time now_ = 1;
    std::array<Time, 4> barrier_times_{};
    bool has_clocks_ = false;
    /// Each work-item's vector clock is its entry in `known_` joined with `common_`.
    std::vector<VectorClock> known_;
    VectorClock common_;
    std::vector<Fencing> fencing_;
    Releases group_releases_;
};

} // namespace stagesim::sim::checks
