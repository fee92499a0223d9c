#include "sim/timing/lowered_kernel.hpp"

namespace stagesim::sim::timing {
namespace {

lowering::LoweringOptions options_for(const devices::Device& device, Acks acks, const Monitor* monitor) {
    lowering::LoweringOptions options = device.lowering;
    options.has_manual_acks = acks == Acks::manual;
    options.stop_requested = monitor != nullptr ? &monitor->stop_requested : nullptr;
    return options;
}

} // namespace

LoweredKernel::LoweredKernel(const isa::Program& as_written, const devices::Device& device, Acks acks,
                             const Monitor* monitor)
    : as_written(as_written), device(device),
      lowered(lowering::lower(as_written, options_for(device, acks, monitor))), executable(lowered.program),
      timed(lowered, device) {}

} // namespace stagesim::sim::timing
