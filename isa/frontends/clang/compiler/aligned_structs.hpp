#pragma once

#include <cstdint>
#include <memory>

namespace clang {
class ASTConsumer;
class CodeGenerator;
} // namespace clang

namespace llvm {
class Module;
class StructType;
} // namespace llvm

// LLVM's types do not keep the alignment that a struct is declared with, so the module lists it.
namespace stagesim::isa::compiler {

/// The consumer must run before the generator.
std::unique_ptr<clang::ASTConsumer> make_alignment_recorder(clang::CodeGenerator& generator);

/// The struct's alignment in bytes if it or a member is declared with one, as CUDA's vectors are; else 1.
std::uint64_t declared_alignment(const llvm::Module& module, const llvm::StructType& record);

} // namespace stagesim::isa::compiler
