#pragma once

#include "sim/launch/invocation.hpp"

namespace stagesim::sim::machine {

/// Anything that accesses memory within a work-group. A work-item's actor number is its linear local id. Each
/// queue of operations in flight is a separate actor, since only a wait orders those operations with a
/// work-item.
using Actor = std::uint32_t;

namespace actors {

/// Stands for all work-items at once: in a clock, and as the starter of a work-group copy.
inline constexpr Actor whole_group = launch::largest_group;

constexpr bool is_copy(Actor actor) {
    return actor > whole_group;
}

/// The queue of the products of the warpgroup to which the work-item belongs.
constexpr Actor products_of(std::uint32_t item) {
    return whole_group + 1 + item / isa::warpgroup_items;
}

constexpr bool is_product_queue(Actor actor) {
    return actor >= products_of(0) && actor < products_of(launch::largest_group);
}

/// Stands for the work-group's start, which the others of its cluster must know of before they reach into it.
inline constexpr Actor group_start = products_of(launch::largest_group);

constexpr Actor async_copies_of(std::uint32_t item) {
    return 2 * launch::largest_group + item;
}

/// A bulk group's reads and writes are separate queues, since `bulk_wait_read` waits only for the reads.
constexpr Actor bulk_reads_of(std::uint32_t item) {
    return 3 * launch::largest_group + item;
}

constexpr Actor bulk_writes_of(std::uint32_t item) {
    return 4 * launch::largest_group + item;
}

/// The queue of one wavefront's unacknowledged writes.
constexpr Actor writes_of(std::uint32_t first_item) {
    return 5 * launch::largest_group + first_item;
}

/// The queues of events and mbarriers are numbered from here as they are made.
inline constexpr Actor first_numbered = 6 * launch::largest_group;

constexpr bool is_write_queue(Actor actor) {
    return actor >= writes_of(0) && actor < first_numbered;
}

} // namespace actors
} // namespace stagesim::sim::machine
