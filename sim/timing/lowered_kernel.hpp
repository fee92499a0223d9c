#pragma once

#include "sim/machine/decoding/executable.hpp"
#include "sim/timing/trace/operation.hpp"

#include <stagesim/settings.hpp>

namespace stagesim::sim::timing {

/// A program as one device's compiler would leave it, ready to be traced and timed for any launch.
struct LoweredKernel {
    LoweredKernel(const isa::Program& as_written, const devices::Device& device, Acks acks,
                  const Monitor* monitor = nullptr);
    LoweredKernel(const LoweredKernel&) = delete;
    LoweredKernel& operator=(const LoweredKernel&) = delete;

    const isa::Program& as_written;
    const devices::Device& device;
    const lowering::Lowered lowered;
    const decoding::Executable executable;
    const trace::TimedProgram timed;
};

} // namespace stagesim::sim::timing
