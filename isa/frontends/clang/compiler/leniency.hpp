#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

// What the vendors' compilers take and Clang alone would not.
namespace stagesim::isa::compiler {

/// Whose functions for the host are read as declarations alone. They never run, but the user's may
/// instantiate kernels.
enum class SkippedHostCode : std::uint8_t { of_libraries, all };

std::unique_ptr<clang::ASTConsumer> make_host_code_skipper(SkippedHostCode skipped);

/// Whether the first of Clang's errors is about a name of CUDA's host libraries, which stagesim's headers
/// declare only in part.
bool blames_host_library(const std::string& messages);

/// Takes `%laneid` for `%%laneid` in an `asm` statement, and ignores a `#pragma unroll` that no loop follows.
void forgive_habits(clang::CompilerInstance& clang);

} // namespace stagesim::isa::compiler
