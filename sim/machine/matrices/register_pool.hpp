#pragma once

#include "sim/machine/violations.hpp"

#include <map>

namespace stagesim::sim::machine {

class WorkGroup;

/// The registers that a work-group's warpgroups hand to each other by `setmaxnreg`. No warp waits here: what
/// a card would wait for in vain is told once the work-group has ended.
class RegisterPool {
public:
    void set(const LanesAt& where, std::uint64_t registers);
    /// Emits an event for what went wrong.
    void finish(WorkGroup& group, std::uint64_t group_items) const;

private:
    struct Share {
        LanesAt last_change;
        std::uint64_t registers = 0;
        /// Each work-item counts once for each of its changes.
        std::uint64_t changes = 0;
    };

    /// By warpgroup.
    std::map<std::uint32_t, Share> shares_;
};

} // namespace stagesim::sim::machine
