#pragma once

#include "isa/frontends/clang/flattening/flatten.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

// The steps of flatten_kernel. Those that return a bool tell whether they changed anything.
namespace stagesim::isa::flattening {

/// Clang reads and writes a whole vector for `v.x = a`. This makes such accesses touch the named components
/// alone. It must come before mem2reg, after which a real copy of the vector would look the same.
void narrow_vector_accesses(llvm::Function& function);

/// Notes on each virtual call which entry of the table it takes. It must come before inlining, which drops
/// the names that tell.
void mark_virtual_calls(llvm::Function& function);

/// Turns each call through a pointer into a choice among direct calls of the functions that it may point to.
bool expand_indirect_calls(llvm::Function& function);

/// A copy of the function with its direct calls inlined. Unlike LLVM's inliner, it simplifies nothing.
llvm::Function& inline_calls(llvm::Function& function, std::uint64_t max_program_size);

/// What to do with a copy of memory whose type cannot be told yet.
enum class UntypedCopies { keep, expand };

/// Turns memcpy, memmove and memset into loads and stores.
bool expand_copies(llvm::Function& function, UntypedCopies untyped);

/// Breaks a private struct or array into scalars, if every access to it is at a known, valid place.
bool split_variables(llvm::Function& function);

/// `std::min` chooses between two addresses and then loads. Loading in each arm instead makes the same
/// access, and lets both variables be promoted to registers.
bool read_before_choosing(llvm::Function& function);

/// Runs mem2reg so that a variable read before it is written gives `freeze poison`, which nothing folds.
bool promote_variables(llvm::Function& function);

/// The blocks of CUB's scans and sorts hand each other their sums through volatile and `.cg` accesses, which
/// later versions write as relaxed atomics. This makes them so, since no user can mend a race there.
void make_look_back_atomic(llvm::Function& function);

/// Makes a pointer that a loop carries past the end of its private variable point to one that exists nowhere.
void retire_pointers_of_earlier_passes(llvm::Function& function);

/// C++ reads `c ? tile[y][x] : other` through a choice of addresses. This chooses the innermost bound along
/// with them. It must be the last step.
void join_bounds_of_choices(llvm::Function& function);

// shown_variables.cpp: these mark the variables for the debugger, pass the mark on when one is split, and
// note the stores before it is promoted.
void choose_shown_variables(llvm::Function& function, const IsShown& is_shown);
void show_as_part(llvm::AllocaInst& part, const llvm::AllocaInst& whole, std::uint64_t offset);
void note_assignments(llvm::AllocaInst& variable);

/// The function's instructions of one LLVM class, in a list that stays valid while others are added.
template <class Kind>
std::vector<Kind*> instructions_of_kind(llvm::Function& function) {
    std::vector<Kind*> found;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* match = llvm::dyn_cast<Kind>(&instruction)) {
            found.push_back(match);
        }
    }
    return found;
}

inline llvm::Value* at_offset(llvm::IRBuilder<>& builder, llvm::Value* pointer, std::uint64_t bytes) {
    return bytes == 0 ? pointer : builder.CreateConstGEP1_64(builder.getInt8Ty(), pointer, bytes);
}

} // namespace stagesim::isa::flattening
