#pragma once

#include "isa/frontends/clang/translation/context.hpp"

namespace stagesim::isa::translation {

/// Emits the body of a flattened kernel, leaving out blocks that a constant condition makes unreachable.
/// Every register is written once, except those that carry a phi's value into its block.
void translate_blocks(Context& context, llvm::Function& kernel);

} // namespace stagesim::isa::translation
