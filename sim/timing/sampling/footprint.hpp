#pragma once

#include "sim/timing/model/memory_system.hpp"
#include "sim/timing/sampling/sampling.hpp"

namespace stagesim::sim::sampling {

/// Works out the sample's share of the chip. The groups that are not timed bring lines into the shared cache
/// too; how many is judged from the range of each array that the sample spans.
model::ChipShare share_of_chip(const trace::TimedLaunch& launch, const Sample& sample,
                               std::span<const trace::GroupTrace> traces);

} // namespace stagesim::sim::sampling
