#pragma once

#include "sim/checks/data/dependence.hpp"
#include "sim/session/launch_history.hpp"
#include "sim/timing/lowered_kernel.hpp"

#include <stagesim/coverage.hpp>
#include <stagesim/kernel.hpp>
#include <stagesim/options.hpp>

namespace stagesim::sim::session {

/// What CUDA is compiled for on the device that the options name, times ten; nothing if they name none.
std::optional<unsigned> cuda_target(const Options& options);

/// A kernel with what its launches under one set of options have in common: its decoding, its device and its
/// lowering. Each is worked out when it is first needed.
class PreparedKernel {
public:
    PreparedKernel(Kernel kernel, const Options& options)
        : kernel(std::move(kernel)), options(options), executable(this->kernel.program()) {}

    const Kernel kernel;
    const Options& options;
    const decoding::Executable executable;
    /// Set if the kernel may well be launched again.
    std::optional<LaunchHistory> history;

    /// Whether the options or the kernel ask for a particular device.
    bool names_device() const;
    const devices::Device& device();
    const timing::LoweredKernel& lowered();
    // These two keep their last answers, since the next launch mostly asks the same.
    const std::optional<checks::Dependence>& dependence(const checks::CheckedLaunch& launch,
                                                        const checks::DataQuestion& question);
    const Coverage& coverage(const std::vector<std::uint8_t>& branches);

private:
    const std::string& device_name() const;

    std::optional<devices::Device> device_;
    std::optional<timing::LoweredKernel> lowered_;
    /// With the question goes the position at which each of the program's arrays lies, since some may be one.
    std::optional<std::pair<checks::DataQuestion, std::vector<isa::ArrayId>>> last_question_;
    std::optional<checks::Dependence> dependence_;
    std::vector<std::uint8_t> last_branches_;
    Coverage coverage_;
};

} // namespace stagesim::sim::session
