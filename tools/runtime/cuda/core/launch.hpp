#pragma once

#include "tools/runtime/cuda/core/operation.hpp"

namespace stagesim::tools::cudart {

/// A kernel with its configuration and its arguments.
struct Launch {
    const void* function = nullptr;
    dim3 grid;
    dim3 block;
    std::uint64_t dynamic_shared_bytes = 0;
    bool is_cooperative = false;
    /// Nothing leaves it to the kernel.
    std::optional<protocol::Sizes> cluster;
    /// The bytes of each argument, and pointers to them, as the API passes arguments.
    std::vector<std::string> arguments;
    std::vector<void*> argument_pointers;
};

/// In blocks. Fails if the kernel or the device does not take that size.
protocol::Sizes cluster_of(const Launch& launch);

/// Copies the arguments into the launch. Fails if the device does not take its configuration.
Operation launch_operation(Launch launch, void* const* arguments);

} // namespace stagesim::tools::cudart
