#pragma once

#include "sim/inputs/inputs.hpp"

#include <stagesim/options.hpp>
#include <stagesim/verification.hpp>

namespace stagesim::tools::request {

/// A kernel and the way to run it, as the user wrote them. Empty text is a flag that was not given.
struct Request {
    std::string file;
    std::string kernel;
    std::vector<std::string> defines;
    std::vector<std::string> include_directories;
    std::string standard;

    LaunchSizes sizes;
    /// Each as NAME=VALUE.
    std::vector<std::string> arguments;

    Options options;
};

/// A compiled kernel, with the launch file that it came through, if any.
struct LoadedKernel {
    Kernel kernel;
    std::optional<sim::inputs::LaunchFile> launch_file;
};

/// What the request's file is compiled for if it is CUDA: see ImportOptions::compute_capability.
unsigned cuda_target(const Request& request);

/// The kernel that the request names. If it names none: all of a DSL file, or the only one of another.
std::vector<LoadedKernel> load_kernels(const Request& request);
/// Throws an Error that lists the kernels if it is unclear which one is meant.
LoadedKernel load_kernel(const Request& request);

/// The flags, over the launch file's or the kernel's own launch.
Launch choose_launch(const Request& request, const LoadedKernel& loaded);

sim::inputs::Inputs make_inputs(const Request& request, const LoadedKernel& loaded, const Launch& launch);

} // namespace stagesim::tools::request
