#pragma once

#include "isa/frontends/clang/translation/context.hpp"

#include <llvm/IR/Operator.h>

// Each function translates one LLVM instruction, and returns its result.
namespace stagesim::isa::translation {

/// Arithmetic, comparisons, casts, addresses, and moves between vectors and structs.
language::Components translate_operation(Context& context, const llvm::Operator& operation);

/// Loads, stores, atomics and fences; nothing for any other instruction.
std::optional<language::Components> translate_access(Context& context, const llvm::Instruction& instruction);

language::Components translate_call(Context& context, const llvm::CallInst& call);

} // namespace stagesim::isa::translation
