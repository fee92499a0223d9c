#pragma once

#include "sim/timing/devices/device.hpp"

namespace stagesim::sim::model {

unsigned wavefronts_per_group(const devices::Device& device, const Launch& launch);

/// The hardware barriers that a work-group of the lowered program holds, as ptxas counts them.
unsigned barriers_used(const isa::Program& lowered);

/// How many work-groups fit on a compute unit, and what limits them; `achieved` is left at 0. For NVIDIA's
/// cards this is what cuda_occupancy.h computes.
Occupancy occupancy_of(const devices::Device& device, const Launch& launch, unsigned registers,
                       std::uint64_t local_bytes, unsigned barriers);

/// What a unit sets aside as local memory for this many work-groups, which need `local_bytes` each.
std::uint64_t carve_out(const devices::Device& device, std::uint64_t local_bytes, unsigned groups);

} // namespace stagesim::sim::model
