#pragma once

#include "sim/checks/checked_launch.hpp"

#include <set>

namespace stagesim::sim::checks {

/// How closely an array is watched for races. Each level either proves the array free of them, or asks for
/// the launch to be run again at a higher one; only the last reports any.
enum class WatchLevel : std::uint8_t {
    /// In local memory, reads are recorded only as one address range, which is enough while no write overlaps
    /// it. A global array must be only read, or only used by atomics, or have each cell written once.
    summarized,
    /// The screen records every access, and assumes that only barriers order them.
    screened,
    /// A history of accesses, judged by the whole happens-before relation.
    exact,
};

struct ArrayPlan {
    WatchLevel level = WatchLevel::summarized;
    /// The array is tracked in cells of 2 to this power bytes. An access that splits one asks for smaller
    /// cells.
    unsigned cell_shift = 0;
};

/// How a launch is to be checked. It starts optimistic and only ever gets stricter.
struct Plan {
    explicit Plan(const CheckedLaunch& launch);

    bool has_exact_array() const;

    /// By position in the AddressSpace.
    std::vector<ArrayPlan> arrays;
    /// Work-groups communicate, so they run on one thread, in a defined order.
    bool is_sequential = false;
    /// The lines, as CheckedLaunch::line_key numbers them, whose races are already reported. Screens ignore
    /// them.
    std::set<std::uint32_t> racing_lines;
    /// The named barriers at which the interleaving decides which wavefronts meet.
    std::set<std::uint32_t> distrusted_barriers;
};

} // namespace stagesim::sim::checks
