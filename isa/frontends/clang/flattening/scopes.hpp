#pragma once

#include <compare>
#include <optional>

namespace llvm {
class AllocaInst;
class DILocalScope;
class DILocation;
class Instruction;
} // namespace llvm

// Where private variables exist. Clang's own markers of lifetimes would change the control flow, so this is
// read from the debug information.
namespace stagesim::isa::flattening {

/// A block or the body of a function, in one inlined call.
struct SourceScope {
    const llvm::DILocalScope* block = nullptr;
    /// Null in the kernel itself.
    const llvm::DILocation* call = nullptr;

    /// The scope around this one; nothing for the kernel's body.
    std::optional<SourceScope> enclosing() const;
    bool contains(SourceScope inner) const;

    auto operator<=>(const SourceScope&) const = default;
};

/// Nothing if the instruction has no line of its own.
std::optional<SourceScope> scope_of_instruction(const llvm::Instruction& instruction);
/// Nothing if the variable is taken to exist everywhere.
std::optional<SourceScope> scope_of_variable(const llvm::AllocaInst& variable);

/// Gives the inlined copy of a variable the scope of its original, within this call.
void set_scope(llvm::AllocaInst& copy, llvm::AllocaInst& original, llvm::DILocation* call);

/// Moves a variable that has a scope into new braces, in which no instruction stands.
void end_scope(llvm::AllocaInst& variable);

/// Whether the instruction stands where the variable does not exist.
bool outlives(const llvm::Instruction& access, const llvm::AllocaInst& variable);

} // namespace stagesim::isa::flattening
