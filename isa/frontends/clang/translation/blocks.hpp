#pragma once

#include "isa/frontends/clang/translation/context.hpp"

namespace stagesim::isa::translation {

/// Emits the body of a flattened kernel. Blocks that only a constant condition's other arm leads to are left
/// out. Every register is written once, but for those that carry a phi's value into its block.
void translate_blocks(Context& context, llvm::Function& kernel);

} // namespace stagesim::isa::translation
