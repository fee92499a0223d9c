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

/// A function's body or a whole declaration that has errors, and without which a CUDA file was compiled.
struct OmittedCode {
    /// Without namespaces and template arguments.
    std::string name;
    bool is_kernel = false;
    bool runs_on_device = false;
    /// Clang's messages, after those of any omitted code that this needs.
    std::string errors;
};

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
    std::vector<OmittedCode> omitted;
};

/// Runs Clang in this process. Throws an Error with Clang's messages if the file does not compile. Of a CUDA
/// file, the parts with errors are omitted instead, where that cannot change the meaning of the rest.
Compilation compile(const std::filesystem::path& path, const ImportOptions& options,
                    const language::Dialect& dialect);

/// Runs `work` on a large stack: Clang recurses for each operator, and generated kernels have huge
/// expressions.
void run_on_large_stack(const std::function<void()>& work);

} // namespace stagesim::isa::compiler
