#pragma once

#include <filesystem>

namespace stagesim::isa::resources {

/// Where a bundle keeps the headers that come with Clang, below its prefix.
inline constexpr std::string_view bundled_clang_headers = "lib/stagesim/clang/include";

/// The headers that Clang gives every OpenCL C and CUDA file: a bundle's own, or else those of the LLVM that
/// stagesim was built with. Empty in a build without the importer.
std::filesystem::path clang_headers();

} // namespace stagesim::isa::resources
