#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace stagesim::sim::machine {

class DrivenGroups;

/// Where the wavefronts of a sequential launch are held, and who lets them go on. By default none is held.
struct Pacing {
    static constexpr std::uint64_t endless_turn = std::uint64_t{1} << 62;

    /// A wavefront is held at the end of a loop's pass once it has done this much work since its last hold.
    std::uint64_t turn_work = endless_turn;
    /// Without a driver, this many work-groups are resident and take turns.
    std::uint64_t resident_groups = 1;
    /// For each instruction, whether a wavefront is held there after the observer has seen the step, and
    /// before the access is made. Empty if none is.
    std::vector<bool> held_accesses;
    /// If set, it is called once, and starts and advances the work-groups in an order of its own.
    std::function<void(DrivenGroups&)> driver;
};

} // namespace stagesim::sim::machine
