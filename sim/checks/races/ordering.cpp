#include "sim/checks/races/ordering.hpp"

#include "sim/launch/clusters.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::sim::checks {

Ordering::Ordering(const Setup& setup) : setup_(setup), known_(setup.is_active ? setup.items : 0) {}

void Ordering::begin_group(std::uint32_t group, std::uint32_t items) {
    setup_.items = items;
    known_.resize(setup_.is_active ? items : 0);
    group_ = group;
    now_ = 1;
    barrier_times_ = {};
    if (has_clocks_) {
        std::ranges::fill(known_, VectorClock{});
        common_ = {};
        fencing_.clear();
        own_waits_.clear();
        group_releases_.clear();
        has_clocks_ = false;
    }
    met_ = {};
    wavefront_releases_.clear();
}

void Ordering::join_cluster(const Ordering& first) {
    cluster_ = &first == this ? std::make_shared<ClusterOrder>() : first.cluster_;
    acquire_in_whole_group(completion(actors::group_start));
}

bool Ordering::has_any_waited_for(const Moment& moment) const {
    const auto holds_moment = [&](const VectorClock& clock) {
        return covers(clock[view_of_waits()], moment);
    };
    return holds_moment(common_) || std::ranges::any_of(known_, holds_moment);
}

bool Ordering::clocks_know(Actor viewer, View view, const Moment& moment) const {
    if (covers(common_[view], moment)) {
        return true;
    }
    if (viewer != actors::whole_group) {
        return covers(known_[viewer][view], moment);
    }
    for (Actor item = 0; item < known_.size(); ++item) {
        if (!(moment.group == group_ && moment.actor == item) && !covers(known_[item][view], moment)) {
            return false;
        }
    }
    return true;
}

bool Ordering::is_known_across_wavefronts(View view, const Moment& moment) const {
    return moment.group != group_ || setup_.items <= setup_.wavefront_width ||
           is_behind_barrier(view, moment) || covers(common_[view], moment) || covers(met_[view], moment);
}

bool Ordering::has_shared_wait(std::uint32_t item, View view, const Moment& copy) const {
    const auto waits = own_waits_.find(item);
    if (waits == own_waits_.end()) {
        return true;
    }
    const auto wait = std::ranges::lower_bound(waits->second, copy.time, {}, &OwnWait::covered);
    return wait == waits->second.end() || knows_by_synchronization(item, view, {group_, item, wait->time});
}

void Ordering::note_own_wait(std::uint32_t item, const VectorClock& completion) {
    own_waits_[item].push_back({completion[View::local].at(group_, actors::async_copies_of(item)), now_});
}

isa::Scope Ordering::scope_between(const Moment& one, const Moment& other) const {
    if (one.group != other.group) {
        const bool share_cluster = has_peers() && launch::cluster_of(setup_.range, one.group) ==
                                                      launch::cluster_of(setup_.range, other.group);
        return share_cluster ? isa::Scope::cluster : isa::Scope::device;
    }
    if (one.actor / setup_.wavefront_width != other.actor / setup_.wavefront_width) {
        return isa::Scope::work_group;
    }
    return one.actor != other.actor ? isa::Scope::wavefront : isa::Scope::work_item;
}

void Ordering::barrier(std::uint32_t fences) {
    for (const View view : all_views) {
        if ((fences & fence_of(view)) == 0) {
            continue;
        }
        if (is_generic(view)) {
            barrier_times_[static_cast<unsigned>(view)] = now_;
        }
        ViewClock previous;
        for (std::size_t item = 0; has_clocks_ && item < known_.size(); ++item) {
            ViewClock& clock = known_[item][view];
            if (clock != previous) {
                common_[view].join(clock);
            }
            previous = std::exchange(clock, ViewClock{});
        }
    }
    VectorClock previous;
    for (std::size_t item = 0; has_clocks_ && fences != 0 && item < known_.size(); ++item) {
        VectorClock& known = known_[item];
        if (known.fence_order() != nullptr && known.fence_order() != previous.fence_order()) {
            common_.join_fence_order(known);
            previous = known;
        }
        known.forget_fence_order();
    }
    ++now_;
}

VectorClock Ordering::release(std::uint32_t first_item, LaneMask lanes) {
    if (!is_active()) {
        return {};
    }
    VectorClock vector_clock = common_;
    const VectorClock* previous = &common_;
    for (const unsigned lane : EachLane(lanes)) {
        if (const VectorClock& known = known_[first_item + lane]; known != *previous) {
            vector_clock.join(known);
            previous = &known;
        }
    }
    const bool are_spaces_alike = vector_clock[View::local] == vector_clock[View::global] &&
                                  barrier_times_[static_cast<unsigned>(View::local)] ==
                                      barrier_times_[static_cast<unsigned>(View::global)];
    const ViewClock own(group_, first_item, lanes, now_++);
    for (const View view : {View::local, View::global, view_of_waits()}) {
        // The two spaces mostly have one clock, and then share the result.
        if (view == View::global && are_spaces_alike) {
            vector_clock[view] = vector_clock[View::local];
            continue;
        }
        vector_clock[view].join(own);
        const Time barrier_time = barrier_times_[static_cast<unsigned>(view)];
        if (vector_clock[view].at(group_, actors::whole_group) < barrier_time) {
            vector_clock[view].join(ViewClock(group_, actors::whole_group, 1, barrier_time));
        }
    }
    return vector_clock;
}

VectorClock Ordering::completion(Actor copies) {
    VectorClock vector_clock;
    if (is_active()) {
        vector_clock[View::local] = vector_clock[View::global] = ViewClock(group_, copies, 1, now_++);
        vector_clock[view_of_waits()] = vector_clock[View::local];
    }
    return vector_clock;
}

void Ordering::acquire(std::uint32_t first_item, LaneMask lanes, const VectorClock& vector_clock,
                       std::uint32_t fences) {
    if (!is_active()) {
        return;
    }
    has_clocks_ = true;
    // Neighbouring lanes mostly have the same clock, and can then share the result of one join.
    VectorClock before;
    VectorClock after;
    after.join(vector_clock, fences);
    for (const unsigned lane : EachLane(lanes)) {
        VectorClock& known = known_[first_item + lane];
        if (known != before) {
            before = after = known;
            after.join(vector_clock, fences);
        }
        known = after;
    }
}

void Ordering::acquire_in_whole_group(const VectorClock& vector_clock) {
    has_clocks_ = is_active();
    common_.join(vector_clock);
}

void Ordering::proxy_fence(std::uint32_t first_item, LaneMask lanes, isa::Space space) {
    for (const unsigned lane : EachLane(is_active() ? lanes : 0)) {
        const VectorClock released = release(first_item + lane, 1);
        for (const View view : {View::local, View::global}) {
            if (space == isa::Space::generic || view == view_of(space)) {
                known_[first_item + lane][by_async_proxy(view)].join(released[view]);
            }
        }
        has_clocks_ = true;
    }
}

} // namespace stagesim::sim::checks
