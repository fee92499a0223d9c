#include "sim/session/prepared_kernel.hpp"

namespace stagesim::sim::session {
namespace {

devices::Device load_or_default(const std::string& name, const Options& options) {
    return devices::load_device(name.empty() ? std::string(devices::default_device) : name,
                                options.device_changes);
}

} // namespace

std::optional<unsigned> cuda_target(const Options& options) {
    if (options.device.empty() && options.device_changes.empty()) {
        return std::nullopt;
    }
    return devices::cuda_target(load_or_default(options.device, options));
}

const std::string& PreparedKernel::device_name() const {
    return options.device.empty() ? kernel.program().default_device : options.device;
}

bool PreparedKernel::names_device() const {
    return !device_name().empty() || !options.device_changes.empty();
}

const devices::Device& PreparedKernel::device() {
    if (!device_) {
        device_ = load_or_default(device_name(), options);
    }
    return *device_;
}

const timing::LoweredKernel& PreparedKernel::lowered() {
    if (!lowered_) {
        lowered_.emplace(kernel.program(), device(), options.acks, options.monitor);
    }
    return *lowered_;
}

} // namespace stagesim::sim::session
