#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class Token;
} // namespace clang

// Makes Clang accept code that the vendors' compilers accept.
namespace stagesim::isa::compiler {

/// Which host functions have their bodies skipped. Host code never runs, but the user's may instantiate
/// kernel templates.
enum class SkippedHostCode : std::uint8_t { of_libraries, all };

std::unique_ptr<clang::ASTConsumer> make_host_code_skipper(SkippedHostCode skipped);

/// Whether the first of Clang's errors is about a name of CUDA's host libraries, which stagesim's headers
/// declare only in part.
bool blames_host_library(const std::string& messages);

/// Accepts `%laneid` for `%%laneid` in an `asm` statement, and ignores a `#pragma unroll` that no loop
/// follows. Clang has room for one watcher of CUDA's tokens, so they are passed on to `next_watcher`.
void accept_vendor_dialect(clang::CompilerInstance& clang,
                           std::function<void(const clang::Token&)> next_watcher);

} // namespace stagesim::isa::compiler
