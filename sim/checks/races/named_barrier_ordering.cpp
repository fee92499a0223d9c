#include "sim/checks/races/named_barrier_ordering.hpp"

#include <fmt/format.h>

#include <utility>

namespace stagesim::sim::checks {

void NamedBarrierOrdering::on(const GroupStarted& /*event*/) {
    barriers_.clear();
}

/// A wavefront arrives as one, so it is enough that any lane knows of any other lane's arrival.
bool NamedBarrierOrdering::is_ordered_after(const LanesAt& lanes, const Arrival& arrival) const {
    for (const unsigned lane : EachLane(lanes.lanes)) {
        for (const unsigned other : EachLane(arrival.where.lanes)) {
            Moment moment = ordering_.now(arrival.where.first_item + other);
            moment.time = arrival.time;
            if (ordering_.knows(lanes.first_item + lane, ordering_.view_of_waits(), moment)) {
                return true;
            }
        }
    }
    return false;
}

void NamedBarrierOrdering::suspect_second_arrival(const NamedBarrierReached& event) {
    const Site site{event.where.instruction, "barrier"};
    const std::uint32_t item = event.where.lowest_item();
    log_.suspect(Kind::barrier_divergence, site, [&] {
        return Description{
            .parties = {acting(site, item)},
            .message = fmt::format(
                "the {} of {} can come to barrier {} a second time, on {}, before it has completed",
                launch_.wavefront_word(), name_of(item), event.name, launch_.line_name(site.instruction)),
            .explanation =
                "It is then counted twice, in the place of another. Let it wait at a second barrier "
                "before it arrives again, or alternate between two names."};
    });
}

void NamedBarrierOrdering::suspect_shared_name(const LanesAt& stranger, const LanesAt& team) {
    const Site site{team.instruction, "barrier"};
    const Site whole{stranger.instruction, "barrier"};
    log_.suspect(Kind::barrier_divergence, site, [&] {
        return Description{
            .parties = {earlier(site, team.lowest_item()), acting(whole, stranger.lowest_item())},
            .message = fmt::format(
                "{} can come to the barrier on {} while others still use barrier 0 among themselves, on {}",
                name_of(stranger.lowest_item()), launch_.line_name(whole.instruction),
                launch_.line_name(site.instruction)),
            .explanation =
                "The barrier of the whole block is barrier 0 too. Give the smaller team another name.",
            .further_sites = {whole}};
    });
}

void NamedBarrierOrdering::on(const NamedBarrierReached& event) {
    const LanesAt& where = event.where;
    State& state = barriers_[event.name];
    const auto is_own = [&](const Arrival& arrival) {
        return arrival.where.first_item == where.first_item;
    };
    const bool could_come_earlier = !std::ranges::all_of(
        state.previous, [&](const Arrival& arrival) { return is_ordered_after(where, arrival); });
    if (std::ranges::any_of(state.present, is_own) ||
        (could_come_earlier && std::ranges::any_of(state.previous, is_own))) {
        suspect_second_arrival(event);
    } else if (could_come_earlier) {
        state.could_have_mixed = true;
    }
    state.present.push_back({where, ordering_.now(where.first_item).time});
    state.released.join(ordering_.release(where.first_item, where.lanes));
}

/// `__syncthreads()` is barrier 0. A wavefront that was free to come to it earlier could have been counted
/// among the few that last used that name.
void NamedBarrierOrdering::on(const BarrierPassed& event) {
    const auto unnamed = barriers_.find(0);
    if (unnamed == barriers_.end()) {
        return;
    }
    const std::vector<Arrival> team = std::exchange(unnamed->second.previous, {});
    for (const Wavefront& wavefront : group_.wavefronts) {
        const LanesAt lanes{event.instruction, wavefront.first_item, wavefront.live};
        const auto is_before = [&](const Arrival& arrival) {
            return is_ordered_after(lanes, arrival);
        };
        const auto is_own = [&](const Arrival& arrival) {
            return arrival.where.first_item == lanes.first_item;
        };
        if (lanes.lanes != 0 && std::ranges::none_of(team, is_own) && !std::ranges::all_of(team, is_before)) {
            suspect_shared_name(lanes, team.front().where);
        }
    }
}

void NamedBarrierOrdering::on(const NamedBarrierCompleted& event) {
    State& state = barriers_[event.name];
    if (state.could_have_mixed) {
        context_.shadow->distrust_barrier(event.name);
    }
    const bool is_trusted = !context_.shadow->plan.distrusted_barriers.contains(event.name);
    for (const LanesAt& waiter : event.waiters) {
        const LaneMask whole = group_.wavefront_of(waiter.first_item).existing;
        ordering_.acquire(waiter.first_item, waiter.lanes,
                          is_trusted ? state.released : ordering_.release(waiter.first_item, whole));
    }
    if (is_trusted && context_.shadow->has_collective_copies) {
        ordering_.note_meeting(state.released);
    }
    // Without the barrier's order, later arrivals would all seem to come too early.
    state = {.previous = is_trusted ? std::move(state.present) : std::vector<Arrival>()};
}

} // namespace stagesim::sim::checks
