#pragma once

#include "sim/machine/replay/global_effects.hpp"
#include "sim/machine/replay/private_memory.hpp"
#include "sim/machine/replay/recording.hpp"

#include <deque>

namespace stagesim::sim::machine {

/// What the steps work on, besides the work-group's own registers and local memory. Steps point into it, so
/// it stays where it is.
struct Replay {
    explicit Replay(WorkGroup& group);

    /// Runs the work-group from the recording. Returns false, with nothing lasting changed, on a mismatch.
    bool perform(const Recording& chosen);

    WorkGroup& group;
    const Recording* recording = nullptr;
    PrivateMemory private_memory;
    GlobalEffects effects;

    /// In an open region: the lanes of the present block, and those that wait at each position of the code.
    /// The last entry takes the lanes that leave the region.
    LaneMask open_lanes = 0;
    std::vector<LaneMask> waiting;
    Totals open_totals;

    /// Values that several work-items must agree on.
    std::deque<std::uint64_t> agreed;
    /// Holds a result on its way into some lanes of a register.
    alignas(Code::Line) std::array<std::uint64_t, most_lanes> scratch{};
    /// How many steps the runs begun so far have, in all replays.
    std::uint64_t steps_begun = 0;

private:
    bool perform_steps();
};

} // namespace stagesim::sim::machine
