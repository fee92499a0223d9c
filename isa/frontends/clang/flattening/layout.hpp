#pragma once

#include <cstdint>
#include <vector>

namespace llvm {
class DataLayout;
class Type;
class Value;
} // namespace llvm

namespace stagesim::isa::flattening {

/// A struct member, an array element or a vector component, with its byte offset.
struct TypePart {
    llvm::Type* type = nullptr;
    std::uint64_t offset = 0;
};

/// The direct parts of a struct, an array or a vector; none for a scalar.
std::vector<TypePart> parts_of(llvm::Type* type, const llvm::DataLayout& layout);

/// The scalars of any type, in memory order.
std::vector<TypePart> scalars_of(llvm::Type* type, const llvm::DataLayout& layout);

/// The type of the variable, element or member that a pointer names; null if it names none.
llvm::Type* pointee_type(const llvm::Value* pointer);

} // namespace stagesim::isa::flattening
