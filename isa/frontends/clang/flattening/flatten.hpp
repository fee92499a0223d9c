#pragma once

#include <cstdint>
#include <functional>

namespace llvm {
class AllocaInst;
class DIExpression;
class DILocalVariable;
class Function;
} // namespace llvm

namespace stagesim::isa::flattening {

using IsShown = std::function<bool(const llvm::DILocalVariable&)>;

/// Adds a copy of a kernel to its module, with every direct call inlined, private variables in registers, and
/// copies of memory as loads and stores. No pass of LLVM but mem2reg takes part: the others assume that the
/// kernel is correct, and delete what is not. Throws an Error for recursion and for a kernel past the limit.
/// Each assignment to a variable that `is_shown` leaves a debug record.
llvm::Function& flatten_kernel(llvm::Function& kernel, std::uint64_t max_program_size,
                               const IsShown& is_shown);

/// The byte of its variable at which such a record's value starts.
std::uint64_t shown_offset(const llvm::DIExpression& place);

[[noreturn]] void refuse_size(const llvm::Function& kernel, std::uint64_t max_program_size);

/// The source's declaration of a variable that stayed in memory, if it has one.
const llvm::DILocalVariable* declaration_of(const llvm::AllocaInst& variable);

} // namespace stagesim::isa::flattening
