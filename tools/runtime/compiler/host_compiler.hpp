#pragma once

#include "tools/runtime/compiler/build.hpp"

#include <future>
#include <set>

namespace stagesim::tools::program_compiler {

struct DeviceCode {
    /// What the object embeds, and hands to the runtime when the program starts.
    std::string image;
    std::vector<std::filesystem::path> inputs;
};

bool is_cuda(const std::filesystem::path& source, const BuildOptions& options);

/// Clang's command line for the host's side of a file.
std::vector<std::string> host_command(const std::filesystem::path& source, const BuildOptions& options);

/// Runs Clang in this process, and returns the user's files that it read. It waits for `device` only at its
/// end, so the two sides of a CUDA file compile at the same time. For other files `device` is not valid.
std::set<std::filesystem::path> compile_host_code(const std::filesystem::path& source,
                                                  const std::filesystem::path& object,
                                                  const BuildOptions& options,
                                                  const std::shared_future<DeviceCode>& device);

} // namespace stagesim::tools::program_compiler
