#pragma once

#include "sim/timing/memory_system.hpp"
#include "sim/timing/sampling.hpp"

namespace stagesim::sim {

/// Works out the sample's share of the chip. The groups that are not timed bring lines into the shared cache
/// too; how many is judged from the range of each array that the sample spans.
ChipShare share_of_chip(const TimedLaunch& launch, const Sample& sample, std::span<const GroupTrace> traces);

} // namespace stagesim::sim
