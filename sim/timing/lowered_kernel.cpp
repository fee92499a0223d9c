#include "sim/timing/lowered_kernel.hpp"

namespace stagesim::sim::timing {
namespace {

lowering::LoweringOptions options_for(const devices::Device& device, Acks acks) {
    lowering::LoweringOptions options = device.lowering;
    options.has_manual_acks = acks == Acks::manual;
    return options;
}

} // namespace

LoweredKernel::LoweredKernel(const isa::Program& as_written, const devices::Device& device, Acks acks)
    : as_written(as_written), device(device), lowered(lowering::lower(as_written, options_for(device, acks))),
      executable(lowered.program), timed(lowered, device) {}

} // namespace stagesim::sim::timing
