#pragma once

#include "sim/machine/kernel_launch.hpp"

// Lane loops that only move values, for steps whose addresses are known when they are recorded.
namespace stagesim::sim::machine {

/// For each lane, the distance of its value from a base.
using Places = std::array<std::int32_t, most_lanes>;

LaneLoop copying_loop(bool is_wide);
/// Its inputs are the values and a LaneMask.
LaneLoop blending_loop(bool is_wide);

/// Its inputs are the base and the places. It reads for every lane that it covers.
LaneLoop gathering_loop(unsigned bytes);

/// Chooses the quickest loop that gathers for these lanes, and rewrites the places for it. It may touch the
/// `row_margin` bytes around the lanes' own.
LaneLoop loading_loop(Places& places, LaneMask lanes, unsigned bytes);

/// The same for a loop whose result is the base, and whose inputs are the values, the places and a LaneMask.
/// That mask is `lanes`, or if `may_be_fewer`, any part of it.
LaneLoop storing_loop(Places& places, LaneMask lanes, unsigned bytes, bool may_be_fewer);

} // namespace stagesim::sim::machine
