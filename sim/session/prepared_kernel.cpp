#include "sim/session/prepared_kernel.hpp"

#include "sim/checks/coverage.hpp"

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

const std::optional<checks::Dependence>& PreparedKernel::dependence(const checks::CheckedLaunch& launch,
                                                                    const checks::DataQuestion& question) {
    std::vector<isa::ArrayId> positions(launch.program.arrays.size());
    for (isa::ArrayId id = 0; id < positions.size(); ++id) {
        positions[id] = launch.space.position_of(launch.space.relocate(isa::base_address(id)));
    }
    if (std::pair asked(question, std::move(positions)); asked != last_question_) {
        dependence_ = find_dependence(launch, question);
        last_question_ = std::move(asked);
    }
    return dependence_;
}

const Coverage& PreparedKernel::coverage(const std::vector<std::uint8_t>& branches) {
    if (branches != last_branches_) {
        coverage_ = checks::coverage_of(executable, branches);
        last_branches_ = branches;
    }
    return coverage_;
}

} // namespace stagesim::sim::session
