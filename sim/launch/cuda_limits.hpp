#pragma once

#include "sim/launch/invocation.hpp"

namespace stagesim::sim::launch {

/// Throws an Error for a launch that every CUDA card refuses. An older card's own limits are in its device
/// file.
void validate_cuda_limits(const isa::Program& program, const Invocation& invocation);

} // namespace stagesim::sim::launch
