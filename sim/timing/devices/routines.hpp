#pragma once

#include "sim/timing/devices/device.hpp"

namespace stagesim::sim::devices {

/// The cost of the instruction's class on this device. For a function of the library, it is scaled by how
/// long that function is beside the one that the class stands for.
Cost cost_of(const Device& device, const isa::Instruction& instruction);

} // namespace stagesim::sim::devices
