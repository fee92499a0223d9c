#pragma once

#include "sim/checks/checked_launch.hpp"
#include "sim/checks/races/clock.hpp"

#include <unordered_map>

namespace stagesim::sim::checks {

/// Memory is ordered apart for each of these: fence flags choose among the spaces, and a bulk copy sees an
/// ordinary write only through a proxy fence.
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

/// What has been released through each atomic variable, by address.
using Releases = std::unordered_map<std::uint64_t, VectorClock>;

/// The happens-before relation, as one work-group knows it. A barrier only moves a number; clocks come into
/// play where something finer orders accesses.
class Ordering {
public:
    /// An inactive ordering ignores every event, for launches that nobody will ask about. `device_releases`
    /// is null where work-groups cannot communicate.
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
    /// All that these work-items have done or learnt.
    VectorClock release(std::uint32_t first_item, LaneMask lanes);
    /// All that a copy actor has been asked to do so far.
    VectorClock completion(Actor copies);
    void acquire(std::uint32_t first_item, LaneMask lanes, const VectorClock& vector_clock);
    void acquire_in_whole_group(const VectorClock& vector_clock);

    void fence(std::uint32_t first_item, LaneMask lanes, std::uint32_t fences,
               const isa::Attributes& attributes);
    void proxy_fence(std::uint32_t first_item, LaneMask lanes);
    /// The two halves of an atomic. The access itself lies between them.
    void read_atomic(std::uint32_t item, isa::Space space, std::uint64_t address,
                     const isa::Attributes& attributes, bool acquires);
    void write_atomic(std::uint32_t item, isa::Space space, std::uint64_t address,
                      const isa::Attributes& attributes);

private:
    /// A fence and a relaxed atomic order memory together. Each member has what holds within the work-group,
    /// and what holds across the device.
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
    /// Each work-item knows both its own entry and the common one.
    std::vector<VectorClock> known_;
    VectorClock common_;
    std::vector<Fencing> fencing_;
    Releases group_releases_;
};

} // namespace stagesim::sim::checks
