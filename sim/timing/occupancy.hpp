#pragma once

#include "sim/devices/device.hpp"

namespace stagesim::sim {

unsigned wavefronts_per_group(const Device& device, const Launch& launch);

/// How many work-groups fit on a compute unit, and what limits them; `achieved` is left at 0.
Occupancy occupancy_of(const Device& device, const Launch& launch, unsigned registers,
                       std::uint64_t local_bytes);

} // namespace stagesim::sim
