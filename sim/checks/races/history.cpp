#include "sim/checks/races/history.hpp"

#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>

#include <cstring>
#include <fmt/format.h>
#include <limits>
#include <utility>

namespace stagesim::sim::checks {
namespace {

/// Lists grow long when every reader is kept. Past this many nodes, records are dropped sooner and not
/// searched for duplicates.
constexpr unsigned short_list = 8;

bool is_strong(const Record& record) {
    return is_atomic(record.use) || record.traits.is_volatile;
}

bool can_race(const Record& one, const Record& other, bool is_flag, const Ordering& ordering) {
    if ((!writes(one.use) && !writes(other.use)) || (one.stored != 0 && one.stored == other.stored)) {
        return false;
    }
    const bool are_both_atomic = is_atomic(one.use) && is_atomic(other.use);
    const bool is_between_flags = (is_flag && is_strong(one) && is_strong(other)) ||
                                  (one.traits.raises_flag && other.traits.raises_flag);
    if (are_both_atomic || is_between_flags) {
        return ordering.scope_between(one.moment, other.moment) > std::min(one.scope, other.scope);
    }
    return true;
}

void add_once_per_line(std::vector<Conflict>& conflicts, const Conflict& conflict) {
    const auto same_line = std::ranges::find_if(conflicts, [&](const Conflict& other) {
        return other.earlier.line == conflict.earlier.line &&
               other.lacks_proxy_fence == conflict.lacks_proxy_fence &&
               actors::is_copy(other.earlier.moment.actor) == actors::is_copy(conflict.earlier.moment.actor);
    });
    if (same_line == conflicts.end()) {
        conflicts.push_back(conflict);
    } else {
        same_line->crosses_wavefronts |= conflict.crosses_wavefronts;
    }
}

/// Whether a later access races with both or with neither, if the same actor made them at the same time.
bool are_alike(const Record& one, const Record& other) {
    return one.line == other.line && one.use == other.use && one.scope == other.scope &&
           one.traits == other.traits && one.stored == other.stored &&
           actors::is_copy(one.moment.actor) == actors::is_copy(other.moment.actor);
}

bool is_known(const Record& earlier, Actor viewer, View view, const Ordering& ordering) {
    if (ordering.knows(viewer, view, earlier.moment)) {
        return true;
    }
    Moment of_lane = earlier.moment;
    for (unsigned lane = 0; earlier.traits.is_of_whole_warp && lane < isa::warp_lanes; ++lane) {
        of_lane.actor = earlier.moment.actor / isa::warp_lanes * isa::warp_lanes + lane;
        if (ordering.knows(viewer, view, of_lane)) {
            return true;
        }
    }
    return false;
}

} // namespace

void refuse_shadow_size(std::uint64_t limit) {
    throw Error(fmt::format(
        "the race checker needs more memory than its limit of {} bytes; check a smaller launch, or "
        "raise {}",
        limit, isa::name_of(isa::Setting::shadow_limit)));
}

History::History(std::uint64_t bytes, unsigned cell_shift, View view, bool keeps_every_reader,
                 std::uint64_t byte_limit)
    : cell_shift_(cell_shift), view_(view), keeps_every_reader_(keeps_every_reader), byte_limit_(byte_limit),
      nodes_(1) {
    if ((bytes >> cell_shift) * sizeof(Cell) > byte_limit) {
        refuse_shadow_size(byte_limit);
    }
    cells_ = ZeroedArray<Cell>(bytes >> cell_shift);
}

void History::clear() {
    std::memset(cells_.data(), 0, cells_.size() * sizeof(Cell));
    nodes_.resize(1);
    free_ = 0;
}

void History::unlink(Link& link) {
    const Link node = link;
    link = nodes_[node].next;
    nodes_[node].next = free_;
    free_ = node;
}

History::Link History::allocate() {
    if (free_ != 0) {
        return std::exchange(free_, nodes_[free_].next);
    }
    if (nodes_.size() * sizeof(Node) + cells_.size() * sizeof(Cell) > byte_limit_ ||
        nodes_.size() == std::numeric_limits<Link>::max()) {
        refuse_shadow_size(byte_limit_);
    }
    nodes_.emplace_back();
    return nodes_.size() - 1;
}

bool History::is_polled(const Cell& cell) const {
    for (Link link : {cell.reads, cell.atomics}) {
        for (unsigned position = 0; link != 0 && position < short_list;
             ++position, link = nodes_[link].next) {
            if (nodes_[link].record.traits.polls) {
                return true;
            }
        }
    }
    return false;
}

bool History::is_ordered(const Record& earlier, const Search& search) const {
    const auto& [later, viewer] = search.visit;
    const Ordering& ordering = search.ordering;
    if (view_ == View::global && (earlier.traits.is_non_coherent || later.traits.is_non_coherent)) {
        return false;
    }
    // Another work-item might make this piece of a group's copy, so the viewer's own order is not enough.
    if (later.traits.is_collective && !ordering.knows_by_synchronization(viewer, view_, earlier.moment)) {
        return false;
    }
    if (!is_known(earlier, viewer, view_, ordering)) {
        // CUDA's programming guide lets the last block of a reduction use volatile loads in place of a fence.
        return later.traits.is_volatile && ordering.would_know_after_fence(viewer, view_, earlier.moment);
    }
    const bool spans_wavefronts = earlier.traits.is_of_whole_group || later.traits.is_of_whole_group;
    if (spans_wavefronts && !ordering.is_known_across_wavefronts(view_, earlier.moment)) {
        return false;
    }
    const bool is_own_piece = earlier.traits.is_collective && earlier.moment.group == later.moment.group &&
                              earlier.moment.actor == actors::async_copies_of(viewer);
    return !is_own_piece || ordering.has_shared_wait(viewer, view_, earlier.moment);
}

void History::find_conflicts(Link& list, const Search& search) {
    const Visit& visit = search.visit;
    const Ordering& ordering = search.ordering;
    unsigned position = 0;
    for (Link* link = &list; *link != 0;) {
        const Record& earlier = nodes_[*link].record;
        bool is_needed = true;
        if (can_race(earlier, visit.record, search.is_flag, ordering)) {
            const bool is_in_order = is_ordered(earlier, search);
            const bool crosses_proxies =
                visit.record.traits.uses_async_proxy && !earlier.traits.uses_async_proxy;
            if (!is_in_order ||
                (crosses_proxies && !is_known(earlier, visit.viewer, by_async_proxy(view_), ordering))) {
                const isa::Scope distance = ordering.scope_between(earlier.moment, visit.record.moment);
                const bool lacks_acquire =
                    !is_in_order && visit.viewer != actors::whole_group &&
                    ordering.would_know_after_fence(visit.viewer, view_, earlier.moment);
                add_once_per_line(search.conflicts, {earlier, search.offset, is_in_order,
                                                     distance > isa::Scope::wavefront, lacks_acquire});
            }
            if (is_in_order && earlier.has_observed) {
                // The rest of the list is older, and that atomic has seen it all.
                return;
            }
            // Whatever races with a record that is dropped here also races with this access, or follows a
            // race that has been reported.
            is_needed = position < short_list || (is_in_order && visit.record.use != Use::write);
        }
        if (is_needed) {
            link = &nodes_[*link].next;
            ++position;
        } else {
            unlink(*link);
        }
    }
}

void History::remember(Link& list, const Visit& visit, const Ordering& ordering) {
    const Record& record = visit.record;
    // Two unordered writes are already a reported race, so keeping more writes would find nothing new.
    const bool is_copy = actors::is_copy(record.moment.actor);
    const bool keeps_all = (keeps_every_reader_ || is_copy) && record.use != Use::write;
    // One from this wavefront, one from the rest of the work-group, and so on.
    ByScope<unsigned> kept{};
    unsigned position = 0;
    for (Link* link = &list; *link != 0 && (!keeps_all || position < short_list);) {
        const Record& earlier = nodes_[*link].record;
        bool is_needed = true;
        if (are_alike(earlier, record)) {
            const bool is_replaced = (earlier.moment.group == record.moment.group &&
                                      earlier.moment.actor == record.moment.actor) ||
                                     ordering.knows(visit.viewer, view_, earlier.moment);
            const auto distance = [&] {
                return std::max(ordering.scope_between(earlier.moment, record.moment), isa::Scope::wavefront);
            };
            is_needed = !is_replaced && (keeps_all || kept[distance()]++ == 0);
        } else if (view_ == View::local && !ordering.has_peers() &&
                   ordering.is_behind_barrier(view_, earlier.moment)) {
            // The earlier access is behind a barrier and cannot race any more, but a write may still need a
            // proxy fence.
            is_needed = keeps_every_reader_ && writes(earlier.use) && record.use != Use::write;
        }
        if (is_needed) {
            link = &nodes_[*link].next;
            ++position;
        } else {
            unlink(*link);
        }
    }
    const Link node = allocate();
    nodes_[node] = {record, list};
    list = node;
}

void History::visit(const Visit& visit, ByteRange bytes, const Ordering& ordering,
                    std::vector<Conflict>& conflicts) {
    const Use use = visit.record.use;
    const isa::Scope of_local_memory = ordering.has_peers() ? isa::Scope::cluster : isa::Scope::work_group;
    const isa::Scope widest = view_ == View::global ? isa::Scope::device : of_local_memory;
    has_narrow_atomics_ = has_narrow_atomics_ || visit.record.scope < widest;
    for (std::uint64_t index = bytes.begin >> cell_shift_; index < bytes.end >> cell_shift_; ++index) {
        Cell& cell = cells_[index];
        const bool is_flag = is_strong(visit.record) && (visit.record.traits.polls || is_polled(cell));
        const Search search{visit, ordering, conflicts, index << cell_shift_, is_flag};
        if (cell.writes != 0) {
            find_conflicts(cell.writes, search);
        }
        if (cell.reads != 0 && writes(use)) {
            find_conflicts(cell.reads, search);
        }
        if (cell.atomics != 0 && (!is_atomic(use) || has_narrow_atomics_)) {
            find_conflicts(cell.atomics, search);
        }
        Link& plain_list = use == Use::read ? cell.reads : cell.writes;
        remember(is_atomic(use) ? cell.atomics : plain_list, visit, ordering);
    }
}

} // namespace stagesim::sim::checks
