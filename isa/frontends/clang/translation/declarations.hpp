#pragma once

#include "isa/frontends/clang/translation/context.hpp"

namespace stagesim::isa::translation {

/// Declares the local arrays and the parameters of a kernel's flattened copy. The local arrays come first,
/// because only the first arrays have 32-bit addresses.
void declare_kernel(Context& context, llvm::Function& kernel, const llvm::Function& flat);

// Each adds an array, and returns its address.
Value declare_global(Context& context, const llvm::GlobalVariable& global);
Value declare_private(Context& context, const llvm::AllocaInst& variable);

} // namespace stagesim::isa::translation
