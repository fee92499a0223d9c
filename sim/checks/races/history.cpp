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

bool can_race(const Record& one, const Record& other) {
    if (!writes(one.use) && !writes(other.use)) {
        return false;
    }
    const bool shares_scope =
        one.moment.group == other.moment.group || (one.is_device_wide && other.is_device_wide);
    return !(is_atomic(one.use) && is_atomic(other.use) && shares_scope);
}

void add_once_per_line(std::vector<Conflict>& conflicts, const Conflict& conflict) {
    const auto is_same_line = [&](const Conflict& other) {
        return other.earlier.line == conflict.earlier.line &&
               actors::is_copy(other.earlier.moment.actor) == actors::is_copy(conflict.earlier.moment.actor);
    };
    if (std::ranges::none_of(conflicts, is_same_line)) {
        conflicts.push_back(conflict);
    }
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

void History::find_conflicts(Link& list, const Search& search) {
    const Visit& visit = search.visit;
    unsigned position = 0;
    for (Link* link = &list; *link != 0;) {
        const Record& earlier = nodes_[*link].record;
        bool is_needed = true;
        if (can_race(earlier, visit.record)) {
            const bool is_ordered = search.ordering.knows(visit.viewer, view_, earlier.moment);
            const bool crosses_proxies =
                visit.uses_async_proxy && !writes(visit.record.use) && !actors::is_copy(earlier.moment.actor);
            if (!is_ordered || (crosses_proxies && !search.ordering.knows(visit.viewer, by_async_proxy(view_),
                                                                          earlier.moment))) {
                add_once_per_line(search.conflicts, {earlier, search.offset, is_ordered});
            }
            if (is_ordered && earlier.has_observed) {
                return;
            }
            // Whatever races with a record that is dropped here also races with this access, or follows a
            // race that has been reported.
            is_needed = position < short_list || (is_ordered && visit.record.use != Use::write);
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
    unsigned from_this_group = 0;
    unsigned from_other_groups = 0;
    unsigned position = 0;
    for (Link* link = &list; *link != 0 && (!keeps_all || position < short_list);) {
        const Record& earlier = nodes_[*link].record;
        bool is_needed = true;
        if (earlier.line == record.line && earlier.use == record.use &&
            earlier.is_device_wide == record.is_device_wide &&
            actors::is_copy(earlier.moment.actor) == is_copy) {
            const bool is_replaced = (earlier.moment.group == record.moment.group &&
                                      earlier.moment.actor == record.moment.actor) ||
                                     ordering.knows(visit.viewer, view_, earlier.moment);
            unsigned& kept =
                earlier.moment.group == record.moment.group ? from_this_group : from_other_groups;
            is_needed = !is_replaced && (keeps_all || kept++ == 0);
        } else if (view_ == View::local && ordering.is_behind_barrier(view_, earlier.moment)) {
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
    has_group_wide_atomics_ =
        has_group_wide_atomics_ || (view_ == View::global && !visit.record.is_device_wide);
    for (std::uint64_t index = bytes.begin >> cell_shift_; index < bytes.end >> cell_shift_; ++index) {
        Cell& cell = cells_[index];
        const Search search{visit, ordering, conflicts, index << cell_shift_};
        if (cell.writes != 0) {
            find_conflicts(cell.writes, search);
        }
        if (cell.reads != 0 && writes(use)) {
            find_conflicts(cell.reads, search);
        }
        if (cell.atomics != 0 && (!is_atomic(use) || has_group_wide_atomics_)) {
            find_conflicts(cell.atomics, search);
        }
        Link& plain_list = use == Use::read ? cell.reads : cell.writes;
        remember(is_atomic(use) ? cell.atomics : plain_list, visit, ordering);
    }
}

} // namespace stagesim::sim::checks
