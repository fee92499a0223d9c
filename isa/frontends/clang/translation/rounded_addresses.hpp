#pragma once

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace stagesim::isa::translation {

/// Whether the kernel masks, shifts or divides the variable's address, and makes a pointer from the result.
/// That is how it aligns a pointer wherever the variable lies.
bool is_aligned_by_arithmetic(const llvm::GlobalVariable& variable, const llvm::Function& kernel);

} // namespace stagesim::isa::translation
