#pragma once

#include "isa/frontends/clang/language/language.hpp"

#include <functional>
#include <memory>
#include <set>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace stagesim::isa::compiler {

/// A source file as Clang's code generator leaves it: no pass of LLVM has touched it.
struct Compilation {
    std::shared_ptr<llvm::LLVMContext> context;
    /// Owned by `context`.
    llvm::Module* module = nullptr;
    /// The user's files, the compiled one first.
    std::vector<SourceFile> files;
    /// The headers of stagesim and of the system, which reports never name.
    std::set<std::string, std::less<>> library_files;
    /// See Program::build.
    std::uint64_t build = 0;
    /// See Array::is_set_by_host.
    std::set<std::string> symbols_set_by_host;
    /// The variables that the source declares `__constant__`.
    std::set<std::string> symbols_declared_constant;
};

/// Runs Clang in this process. Throws an Error with Clang's messages if the file does not compile.
Compilation compile(const std::filesystem::path& path, const ImportOptions& options,
                    const language::Dialect& dialect);

/// Runs `work` on a large stack: Clang recurses for each operator, and generated kernels have huge
/// expressions.
void run_on_large_stack(const std::function<void()>& work);

} // namespace stagesim::isa::compiler
