#pragma once

#include "isa/program/program.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

// Types as the source has them, with their names and signs, read from the debug information.
namespace stagesim::isa::translation {

/// Without typedefs and qualifiers. Null stands for void.
const llvm::DIType* underlying_type(const llvm::DIType* type);

bool is_const(const llvm::DIType* type);

/// For void and for an incomplete type, a byte.
ElementType element_of(const llvm::DIType* type);

/// Sets an array's element and shape from a variable's type.
void describe_array(const llvm::DIType* type, Array& array);

} // namespace stagesim::isa::translation
