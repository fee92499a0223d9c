#pragma once

#include "isa/frontends/clang/translation/context.hpp"

namespace stagesim::isa::translation {

/// Gives the accesses and copies that one of LLVM's instructions became their bounds and their scope. They
/// begin at this position of this block.
void add_source_rules(Context& context, const llvm::Instruction& source, BlockId block, std::size_t first);

} // namespace stagesim::isa::translation
