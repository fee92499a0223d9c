#pragma once

#include "sim/timing/devices/device.hpp"

namespace stagesim::sim::model {

unsigned wavefronts_per_group(const devices::Device& device, const Launch& launch);

/// How many work-groups fit on a compute unit, and what limits them; `achieved` is left at 0.
Occupancy occupancy_of(const devices::Device& device, const Launch& launch, unsigned registers,
                       std::uint64_t local_bytes);

} // namespace stagesim::sim::model
