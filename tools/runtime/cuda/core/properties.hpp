#pragma once

#include "tools/runtime/cuda/core/call.hpp"

namespace stagesim::tools::cudart {

/// From the device file. What that does not say is as on recent cards.
const cudaDeviceProp& device_properties();

/// There is one device, with the number 0.
void require_device(int device);

} // namespace stagesim::tools::cudart
