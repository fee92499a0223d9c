#pragma once

#include "sim/timing/model/chip.hpp"
#include "sim/timing/sampling/recording.hpp"
#include "sim/timing/sampling/sampling.hpp"

namespace stagesim::sim::sampling {

/// Turns the cycles and the DRAM traffic of a sample's run into those of the whole launch. `groups` are in
/// the order of their starts, and `launch` is on the sample's share of the device.
void extrapolate(model::ChipRun& run, std::span<const RecordedGroup> groups, const Sample& sample,
                 const trace::TimedLaunch& launch);

} // namespace stagesim::sim::sampling
