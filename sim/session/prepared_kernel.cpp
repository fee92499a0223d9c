#include "sim/session/prepared_kernel.hpp"

namespace stagesim::sim::session {

const std::string& PreparedKernel::device_name() const {
    return options.device.empty() ? kernel.program().default_device : options.device;
}

bool PreparedKernel::names_device() const {
    return !device_name().empty() || !options.device_changes.empty();
}

const devices::Device& PreparedKernel::device() {
    if (!device_) {
        device_ =
            devices::load_device(device_name().empty() ? std::string(devices::default_device) : device_name(),
                                 options.device_changes);
    }
    return *device_;
}

const timing::LoweredKernel& PreparedKernel::lowered() {
    if (!lowered_) {
        lowered_.emplace(kernel.program(), device(), options.acks);
    }
    return *lowered_;
}

} // namespace stagesim::sim::session
