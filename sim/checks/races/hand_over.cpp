#include "sim/checks/races/ordering.hpp"

#include <algorithm>

// How fences, atomics and volatile flags hand accesses over from one work-item to another. Both sides act in
// each scope up to their own, so they synchronise if some scope of both holds them both.
namespace stagesim::sim::checks {

Ordering::Fencing& Ordering::fencing(std::uint32_t item) {
    has_clocks_ = true;
    return fencing_[item];
}

std::span<const isa::Scope> Ordering::scopes_within(isa::Scope widest) const {
    static constexpr std::array without_clusters{isa::Scope::wavefront, isa::Scope::work_group,
                                                 isa::Scope::device};
    const auto scopes = (has_peers() ? std::span<const isa::Scope>(shared_scopes) : without_clusters)
                            .subspan(setup_.has_wavefront_scope ? 0 : 1);
    return {scopes.begin(), std::ranges::upper_bound(scopes, widest)};
}

/// The fence flags of the memory that an atomic variable can hand over.
std::uint32_t Ordering::fences_through(View view_of_atomic) const {
    return setup_.separates_spaces ? fence_of(view_of_atomic) : isa::all_fences;
}

Releases* Ordering::releases_for(const StrongAccess& access, isa::Scope scope) {
    if (scope == isa::Scope::device) {
        // Each work-group has its own local memory, at the same addresses.
        return access.space == isa::Space::global ? setup_.device_releases : nullptr;
    }
    if (scope == isa::Scope::cluster) {
        return &cluster_->releases;
    }
    return scope == isa::Scope::work_group ? &group_releases_
                                           : &wavefront_releases_[access.item / setup_.wavefront_width];
}

bool Ordering::would_know_after_fence(std::uint32_t item, View view, const Moment& moment) const {
    if (!has_clocks_) {
        return false;
    }
    const auto holds_moment = [&](const auto& by_scope) {
        return std::ranges::any_of(shared_scopes,
                                   [&](isa::Scope scope) { return covers(by_scope[scope][view], moment); });
    };
    for (const FenceOrder* order : {common_.fence_order(), known_[item].fence_order()}) {
        if (order != nullptr && holds_moment(order->observed)) {
            return true;
        }
    }
    const auto own = fencing_.find(item);
    return own != fencing_.end() && std::ranges::any_of(own->second.observed, holds_moment);
}

void Ordering::follow_earlier_fences(std::uint32_t item, std::uint32_t fences, isa::Scope scope) {
    for (const FenceOrder* order : {common_.fence_order(), known_[item].fence_order()}) {
        for (const isa::Scope within : order != nullptr ? scopes_within(scope) : std::span<isa::Scope>()) {
            known_[item].Views::join(order->observed[within], fences);
        }
    }
}

void Ordering::fence(std::uint32_t item, std::uint32_t fences, isa::Order order, isa::Scope scope) {
    if (!is_active()) {
        return;
    }
    Fencing& state = fencing(item);
    const bool has_both_flags = fences == isa::all_fences;
    for (const isa::Scope within : isa::acquires(order) ? scopes_within(scope) : std::span<isa::Scope>()) {
        for (const View view : {View::local, View::global}) {
            known_[item].join(state.observed[static_cast<unsigned>(view)][within],
                              has_both_flags ? fences : fences & fences_through(view));
        }
    }
    const bool is_sequentially_consistent = order == isa::Order::sequentially_consistent;
    if (is_sequentially_consistent) {
        follow_earlier_fences(item, fences, scope);
    }
    if (!isa::releases(order)) {
        return;
    }
    VectorClock released = release(item, 1);
    if (is_sequentially_consistent) {
        FenceOrder own_place;
        for (const isa::Scope within : scopes_within(scope)) {
            own_place.fenced[within].join(released, fences);
        }
        known_[item].join_fence_order(own_place);
        released.join_fence_order(own_place);
    }
    for (const isa::Scope within : scopes_within(scope)) {
        state.released[within].join(released, fences);
        if (has_both_flags && setup_.separates_spaces) {
            state.released_in_both_spaces[within].join(released);
        }
    }
}

void Ordering::read_strongly(const StrongAccess& read) {
    if (setup_.ignores_hand_overs) {
        return;
    }
    const View view = view_of(read.space);
    for (const isa::Scope scope : is_active() ? scopes_within(read.scope) : std::span<isa::Scope>()) {
        Releases* const releases = releases_for(read, scope);
        if (releases == nullptr || !releases->contains(read.address)) {
            continue;
        }
        const Release& offered = releases->at(read.address);
        has_clocks_ = true;
        if (isa::acquires(read.order)) {
            known_[read.item].join(offered.clock, fences_through(view));
        }
        if (!isa::acquires(read.order) || setup_.separates_spaces) {
            fencing(read.item).observed[static_cast<unsigned>(view)][scope].join(offered.clock);
        }
        if (offered.fenced != Views{}) {
            FenceOrder seen;
            seen.observed[scope] = offered.fenced;
            known_[read.item].join_fence_order(seen);
        }
    }
}

void Ordering::end_release_sequence(const StrongAccess& store) {
    if (Releases* const of_device = releases_for(store, isa::Scope::device)) {
        of_device->erase(store.address);
    }
    if (has_peers()) {
        cluster_->releases.erase(store.address);
    }
    group_releases_.erase(store.address);
    for (auto& [wavefront, releases] : wavefront_releases_) {
        releases.erase(store.address);
    }
}

void Ordering::write_strongly(const StrongAccess& write, bool is_store) {
    if (!is_active()) {
        return;
    }
    if (is_store) {
        end_release_sequence(write);
    }
    const std::uint32_t fences = fences_through(view_of(write.space));
    if (isa::releases(write.order)) {
        const VectorClock released = release(write.item, 1);
        for (const isa::Scope scope : scopes_within(write.scope)) {
            fencing(write.item).released_through[write.address][scope].join(released, fences);
        }
    }
    for (const isa::Scope scope : scopes_within(write.scope)) {
        Release offer;
        if (const auto own = fencing_.find(write.item); own != fencing_.end()) {
            const Fencing& state = own->second;
            offer.clock.join(state.released[scope], fences);
            offer.clock.join(state.released_in_both_spaces[scope]);
            if (const auto through = state.released_through.find(write.address);
                through != state.released_through.end()) {
                offer.clock.join(through->second[scope]);
            }
        }
        for (const FenceOrder* order : {common_.fence_order(), known_[write.item].fence_order()}) {
            offer.fenced.join(order != nullptr ? order->fenced[scope] : Views{});
        }
        Releases* const releases = releases_for(write, scope);
        if (releases != nullptr && (offer.clock != VectorClock{} || offer.fenced != Views{})) {
            has_clocks_ = true;
            Release& offered = (*releases)[write.address];
            offered.clock.join(offer.clock);
            offered.fenced.join(offer.fenced);
        }
    }
}

VectorClock Ordering::release_to_barrier(std::uint32_t first_item, LaneMask lanes, isa::Order order) {
    VectorClock all = release(first_item, lanes);
    if (isa::releases(order)) {
        return all;
    }
    VectorClock fenced;
    for (const unsigned lane : EachLane(lanes)) {
        if (const auto own = fencing_.find(first_item + lane); own != fencing_.end()) {
            fenced.join(own->second.released[isa::Scope::work_group]);
        }
    }
    fenced[View::waits] = all[View::waits];
    return fenced;
}

void Ordering::arrive_in_cluster(const LanesAt& where, isa::Order order) {
    cluster_->arrived.join(release_to_barrier(where.first_item, where.lanes, order));
}

void Ordering::acquire_from_barrier(std::uint32_t first_item, LaneMask lanes, isa::Order order,
                                    const VectorClock& released) {
    if (isa::acquires(order)) {
        acquire(first_item, lanes, released);
        return;
    }
    for (const unsigned lane : EachLane(is_active() ? lanes : 0)) {
        const std::uint32_t item = first_item + lane;
        fencing(item).observed[static_cast<unsigned>(View::local)][isa::Scope::work_group].join(released);
        known_[item][View::waits].join(released[View::waits]);
    }
}

} // namespace stagesim::sim::checks
