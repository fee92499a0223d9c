#pragma once

#include <functional>
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class FunctionDecl;
class Token;
} // namespace clang

// Makes Clang accept code that the vendors' compilers accept.
namespace stagesim::isa::compiler {

/// Skips the bodies of the libraries' host functions, which launch no kernel, and those for which
/// `is_omitted` holds. The user's host code is read, since it may instantiate kernel templates.
std::unique_ptr<clang::ASTConsumer>
make_body_skipper(std::function<bool(const clang::FunctionDecl&)> is_omitted);

/// Accepts `%laneid` for `%%laneid` and a missing comma between operands in an `asm` statement, and `<< <`
/// for `<<<`, and ignores a `#pragma unroll` that no loop follows. Clang has room for one watcher of CUDA's
/// tokens, so they are passed on to `next_watcher`.
void accept_vendor_dialect(clang::CompilerInstance& clang, std::function<void(clang::Token&)> next_watcher);

} // namespace stagesim::isa::compiler
