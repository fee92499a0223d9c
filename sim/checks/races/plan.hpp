#pragma once

#include "sim/checks/checked_launch.hpp"

#include <set>

namespace stagesim::sim::checks {

/// How closely an array is watched for races. Each level either proves the array free of them, or asks for
/// the launch to be run again at a higher one; only the last reports any.
enum class Scrutiny : std::uint8_t {
    /// In local memory the screen notes only the range that reads went to, which is enough while no write
    /// comes near. A global array must be only read, or only used by atomics, or have each cell written once.
    summarized,
    /// The screen notes every access, and counts on barriers alone to order them.
    screened,
    /// A history of accesses, judged by the whole happens-before relation.
    exact,
};

struct ArrayPlan {
    Scrutiny scrutiny = Scrutiny::summarized;
    /// The array is tracked in cells of 2 to this power bytes. An access that splits one asks for smaller
    /// cells.
    unsigned cell_shift = 0;
};

/// How a launch is to be checked. It starts optimistic and only ever gets stricter.
struct Plan {
    explicit Plan(const launch::AddressSpace& space);

    bool has_exact_array() const;

    /// By position in the AddressSpace.
    std::vector<ArrayPlan> arrays;
    /// Work-groups communicate, so they run on one thread, in a defined order.
    bool is_sequential = false;
    /// Lines, by CheckedLaunch::line_key, whose races have been reported already. A screen lets them pass.
    std::set<std::uint32_t> racing_lines;
};

} // namespace stagesim::sim::checks
