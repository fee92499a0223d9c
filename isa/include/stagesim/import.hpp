#pragma once

#include <stagesim/module.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stagesim {

struct ImportOptions {
    /// The kernel's name, needed only if the file holds several. For a template: "reduce<float, 256>".
    std::string kernel;
    /// "NAME" or "NAME=VALUE", as after a compiler's -D.
    std::vector<std::string> defines;
    std::vector<std::filesystem::path> include_directories;
    /// The language version, such as "CL1.2". The default accepts both old and new kernels.
    std::string standard;
    /// The source text. If it is set, the path only gives the file's name and language, and need not exist.
    std::optional<std::string> text;
    /// A kernel with more instructions than this, once its calls are inlined, is refused.
    std::uint64_t max_program_size = 1'000'000;
    /// What CUDA is compiled for, times ten: 75 makes `__CUDA_ARCH__` 750, and 90 stands for `sm_90a`. A run
    /// on a named device compiles the file again if the device has another.
    unsigned compute_capability = 90;
};

/// Compiles an OpenCL C (.cl), CUDA (.cu) or PTX (.ptx) file. Throws an Error with the file and line of a
/// compile error. `options.kernel` matters only where it names an instance of a template, which is then
/// compiled too.
Module import_module(const std::filesystem::path& path, const ImportOptions& options = {});

/// Compiles a kernel of an OpenCL C (.cl), CUDA (.cu) or PTX (.ptx) file. Throws an Error with the file and
/// line for a compile error or an unsupported feature, and with the kernels' names if it is unclear which one
/// is meant.
inline Kernel import_kernel(const std::filesystem::path& path, const ImportOptions& options = {}) {
    return import_module(path, options).kernel(options.kernel);
}

} // namespace stagesim
