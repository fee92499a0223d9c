#pragma once

#include "sim/timing/lowered_kernel.hpp"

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

    /// Whether the options or the kernel ask for a particular device.
    bool names_device() const;
    const devices::Device& device();
    const timing::LoweredKernel& lowered();

private:
    const std::string& device_name() const;

    std::optional<devices::Device> device_;
    std::optional<timing::LoweredKernel> lowered_;
};

} // namespace stagesim::sim::session
