#pragma once

#include "sim/checks/checked_launch.hpp"

namespace stagesim::sim::checks {

/// What the rules for races need to know about the instruction that makes an access.
struct AccessTraits {
    /// A volatile access under CUDA's rules, which PTX treats as a relaxed atomic.
    bool is_volatile : 1 = false;
    /// An atomic or a volatile load that tests a flag (see polls.hpp). Volatile accesses to that variable are
    /// no race.
    bool polls : 1 = false;
    /// A volatile store that may set a flag. Two of those do not race, even before anyone has polled.
    bool raises_flag : 1 = false;
    /// A load through a cache that does not see the launch's writes.
    bool is_non_coherent : 1 = false;
    /// A piece of a group's copy, which any work-item of the group might make.
    bool is_collective : 1 = false;
    /// That group is the whole work-group, and not a tile of it.
    bool is_of_whole_group : 1 = false;
    /// A load of a fragment, which is over for the whole warp once any of its lanes goes on.
    bool is_of_whole_warp : 1 = false;
    /// This one is taken from the operation in flight.
    bool uses_async_proxy : 1 = false;

    bool operator==(const AccessTraits&) const = default;
};

/// By instruction.
std::vector<AccessTraits> find_access_traits(const CheckedLaunch& launch);

} // namespace stagesim::sim::checks
