#include "sim/checks/races/ordering.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::sim::checks {
namespace {

constexpr std::array all_views{View::local, View::global, View::local_by_async_proxy,
                               View::global_by_async_proxy};

constexpr bool is_fenced(View view, std::uint32_t fences) {
    const bool is_local = view == View::local || view == View::local_by_async_proxy;
    return (fences & (is_local ? isa::local_fence : isa::global_fence)) != 0;
}

} // namespace

void VectorClock::join(const VectorClock& other, std::uint32_t fences) {
    for (const View view : all_views) {
        if (is_fenced(view, fences)) {
            (*this)[view].join(other[view]);
        }
    }
}

Ordering::Ordering(std::uint32_t items, bool is_active, Releases* device_releases)
    : is_active_(is_active), device_releases_(device_releases), known_(is_active ? items : 0) {}

void Ordering::begin_group(std::uint32_t group) {
    group_ = group;
    now_ = 1;
    barrier_times_ = {};
    if (has_clocks_) {
        std::ranges::fill(known_, VectorClock{});
        common_ = {};
        fencing_.clear();
        group_releases_.clear();
        has_clocks_ = false;
    }
}

bool Ordering::clocks_know(Actor viewer, View view, const Moment& moment) const {
    const auto covers = [&](const ViewClock& clock) {
        return moment.time <= clock.at(moment.group, moment.actor) ||
               (!actors::is_copy(moment.actor) && moment.time <= clock.at(moment.group, actors::whole_group));
    };
    if (covers(common_[view])) {
        return true;
    }
    if (viewer != actors::whole_group) {
        return covers(known_[viewer][view]);
    }
    for (Actor item = 0; item < known_.size(); ++item) {
        if (!(moment.group == group_ && moment.actor == item) && !covers(known_[item][view])) {
            return false;
        }
    }
    return true;
}

void Ordering::barrier(std::uint32_t fences) {
    for (const View view : all_views) {
        if (!is_fenced(view, fences)) {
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
    ++now_;
}

VectorClock Ordering::release(std::uint32_t first_item, LaneMask lanes) {
    if (!is_active_) {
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
    const ViewClock own(group_, first_item, lanes, now_++);
    for (const View view : {View::local, View::global}) {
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
    if (is_active_) {
        vector_clock[View::local] = vector_clock[View::global] = ViewClock(group_, copies, 1, now_++);
    }
    return vector_clock;
}

void Ordering::acquire(std::uint32_t first_item, LaneMask lanes, const VectorClock& vector_clock) {
    if (!is_active_) {
        return;
    }
    has_clocks_ = true;
    // Neighbouring lanes mostly have the same clock, and can then share the result of one join.
    VectorClock before;
    VectorClock after = vector_clock;
    for (const unsigned lane : EachLane(lanes)) {
        VectorClock& known = known_[first_item + lane];
        if (known != before) {
            before = after = known;
            after.join(vector_clock);
        }
        known = after;
    }
}

void Ordering::acquire_in_whole_group(const VectorClock& vector_clock) {
    has_clocks_ = is_active_;
    common_.join(vector_clock);
}

Ordering::Fencing& Ordering::fencing(std::uint32_t item) {
    has_clocks_ = true;
    fencing_.resize(known_.size());
    return fencing_[item];
}

void Ordering::fence(std::uint32_t first_item, LaneMask lanes, std::uint32_t fences,
                     const isa::Attributes& attributes) {
    if (!is_active_ || attributes.scope == isa::Scope::work_item) {
        return;
    }
    const bool is_device_wide = attributes.scope == isa::Scope::device;
    for (const unsigned lane : EachLane(lanes)) {
        const std::uint32_t item = first_item + lane;
        Fencing& state = fencing(item);
        if (isa::acquires(attributes.order)) {
            known_[item].join(state.observed_in_group, fences);
            known_[item].join(state.observed_in_device, is_device_wide ? fences : 0);
        }
        if (isa::releases(attributes.order)) {
            const VectorClock released = release(item, 1);
            state.released_to_group.join(released, fences);
            state.released_to_device.join(released, is_device_wide ? fences : 0);
        }
    }
}

void Ordering::proxy_fence(std::uint32_t first_item, LaneMask lanes) {
    for (const unsigned lane : EachLane(is_active_ ? lanes : 0)) {
        const VectorClock released = release(first_item + lane, 1);
        for (const View view : {View::local, View::global}) {
            known_[first_item + lane][by_async_proxy(view)].join(released[view]);
        }
        has_clocks_ = true;
    }
}

bool Ordering::reaches_device(isa::Space space, const isa::Attributes& attributes) const {
    // Each work-group has its own local memory, at the same addresses.
    return space == isa::Space::global && attributes.scope == isa::Scope::device &&
           device_releases_ != nullptr;
}

void Ordering::read_atomic(std::uint32_t item, isa::Space space, std::uint64_t address,
                           const isa::Attributes& attributes, bool acquires) {
    if (!is_active_ || attributes.operation == isa::Operation::store) {
        return;
    }
    const auto observe = [&](const Releases& releases, VectorClock& observed) {
        if (const auto released = releases.find(address); released != releases.end()) {
            (acquires ? known_[item] : observed).join(released->second);
        }
    };
    observe(group_releases_, fencing(item).observed_in_group);
    if (reaches_device(space, attributes)) {
        observe(*device_releases_, fencing(item).observed_in_device);
    }
}

void Ordering::write_atomic(std::uint32_t item, isa::Space space, std::uint64_t address,
                            const isa::Attributes& attributes) {
    if (!is_active_) {
        return;
    }
    const VectorClock own = isa::releases(attributes.order) ? release(item, 1) : VectorClock{};
    const auto publish = [&](Releases& releases, const VectorClock& fenced) {
        // A store ends the release sequence, where a read-modify-write continues it.
        if (attributes.operation == isa::Operation::store) {
            releases.erase(address);
        }
        if (const VectorClock& released = isa::releases(attributes.order) ? own : fenced;
            released != VectorClock{}) {
            releases[address].join(released);
        }
    };
    publish(group_releases_, fencing(item).released_to_group);
    if (reaches_device(space, attributes)) {
        publish(*device_releases_, fencing(item).released_to_device);
    }
}

} // namespace stagesim::sim::checks
