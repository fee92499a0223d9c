#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Builds CUDA programs for the simulator: the host's code natively, and the kernels as embedded programs.
namespace stagesim::tools::program_compiler {

struct BuildOptions {
    /// "NAME" or "NAME=VALUE".
    std::vector<std::string> defines;
    std::vector<std::filesystem::path> include_directories;
    /// As in "c++17"; empty for that, or C++20 where the file needs it.
    std::string standard;
    unsigned compute_capability = 90;
    /// Every source is CUDA, whatever its name ends in.
    bool is_all_cuda = false;
    /// Further flags for Clang, when it compiles the host's code, and for the linker.
    std::vector<std::string> host_flags;
    std::vector<std::string> link_flags;
};

bool is_source(const std::filesystem::path& path);

/// Compiles a CUDA, C++ or C file, or takes it from the cache. Returns the user's files that went into it.
/// Throws an Error with the compiler's messages.
std::vector<std::filesystem::path> compile_object(const std::filesystem::path& source,
                                                  const std::filesystem::path& object,
                                                  const BuildOptions& options);

/// Links objects and libraries, and the sources among them after compiling those. Returns the files that were
/// read.
std::vector<std::filesystem::path> build_program(const std::vector<std::filesystem::path>& inputs,
                                                 const std::filesystem::path& program,
                                                 const BuildOptions& options);

} // namespace stagesim::tools::program_compiler
