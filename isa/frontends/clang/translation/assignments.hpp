#pragma once

#include "isa/frontends/clang/translation/context.hpp"

namespace stagesim::isa::translation {

/// Emits a marker for each scalar that the source assigned just before this instruction. There are none
/// unless the kernel was flattened to show its variables.
void show_assignments_before(Context& context, const llvm::Instruction& instruction);

} // namespace stagesim::isa::translation
