#pragma once

#include "sim/timing/devices/device.hpp"

namespace stagesim::sim::devices {

/// Why the device's compute capability is too low for the program, with a device that would do. A device
/// from before Volta runs stand-ins, so only its `features` can refuse a kernel.
std::optional<std::string> why_too_old(const Device& device, const isa::Program& program);

/// Before Ampere, CUDA's library keeps its barriers in software. Here they run as mbarriers all the same.
bool has_software_mbarriers(const Device& device, const isa::Program& program);

} // namespace stagesim::sim::devices
