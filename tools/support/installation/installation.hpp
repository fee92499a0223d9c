#pragma once

#include <filesystem>
#include <vector>

// Where the command finds its other parts: beside itself if it is installed, or else where it was built.
namespace stagesim::tools::installation {

std::filesystem::path this_program();

/// What a DSL file is compiled against.
struct DslToolkit {
    /// Each holds a folder named stagesim.
    std::vector<std::filesystem::path> headers;
    std::filesystem::path recorder;
};

/// Where an installation keeps the recorder and a bundle its libraries, below the prefix.
inline constexpr std::string_view private_libraries = "lib/stagesim";

DslToolkit dsl_toolkit();

/// The libraries that whole programs load.
inline constexpr std::string_view cuda_runtime = "libstagesim_cudart.so";
inline constexpr std::string_view opencl_platform = "libstagesim_opencl.so";

/// The path of one of those. Throws an Error if it is missing.
std::filesystem::path runtime_library(std::string_view name);

/// What compiles DSL files unless the user chooses: a name on the PATH, or a path.
std::filesystem::path default_compiler();

/// The folder of the labs that come with stagesim.
std::filesystem::path built_in_course();

} // namespace stagesim::tools::installation
