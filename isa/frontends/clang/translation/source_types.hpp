#pragma once

#include "isa/program/program.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

// Types as the source has them, with their names and signs, read from the debug information.
namespace stagesim::isa::translation {

/// The type without typedefs and qualifiers. Null stands for void.
const llvm::DIType* underlying_type(const llvm::DIType* type);

bool is_const(const llvm::DIType* type);

/// Void and incomplete types give an element of one byte.
ElementType element_of(const llvm::DIType* type);

struct Member {
    /// The member's access path, as in "matrix.rows[1]".
    std::string path;
    std::uint32_t offset = 0;
    const llvm::DIType* type = nullptr;
};

bool holds_pointers(const ElementType& element);

/// Takes structs and arrays apart until each member is a pointer or holds none. Gives nothing if pointers
/// are mixed with a union or with bit-fields.
std::vector<Member> members_around_pointers(const Member& whole);

/// Parameter::field_paths for this type, whose `element` is given. Bit-fields share scalars, so a type with
/// one has no paths.
std::vector<std::string> field_paths_of(const llvm::DIType* type, const ElementType& element);

/// Sets an array's element and shape from a variable's type.
void describe_array(const llvm::DIType* type, Array& array);

} // namespace stagesim::isa::translation
