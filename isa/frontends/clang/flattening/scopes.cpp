#include "isa/frontends/clang/flattening/scopes.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace stagesim::isa::flattening {
namespace {

constexpr llvm::StringLiteral variable_scope_kind = "stagesim.scope";

SourceScope scope_at(const llvm::DILocation& place) {
    return {place.getScope()->getNonLexicalBlockFileScope(), place.getInlinedAt()};
}

} // namespace

std::optional<SourceScope> SourceScope::enclosing() const {
    if (const auto* braces = llvm::dyn_cast<llvm::DILexicalBlockBase>(block)) {
        return SourceScope{braces->getScope()->getNonLexicalBlockFileScope(), call};
    }
    return call == nullptr ? std::nullopt : std::optional(scope_at(*call));
}

bool SourceScope::contains(SourceScope inner) const {
    std::optional<SourceScope> scope = inner;
    while (scope && *scope != *this) {
        scope = scope->enclosing();
    }
    return scope.has_value();
}

std::optional<SourceScope> scope_of_instruction(const llvm::Instruction& instruction) {
    const llvm::DILocation* place = instruction.getDebugLoc();
    return place == nullptr || place->getLine() == 0 ? std::nullopt : std::optional(scope_at(*place));
}

std::optional<SourceScope> scope_of_variable(const llvm::AllocaInst& variable) {
    const auto* place = llvm::cast_or_null<llvm::DILocation>(variable.getMetadata(variable_scope_kind));
    return place == nullptr ? std::nullopt : std::optional(scope_at(*place));
}

void set_scope(llvm::AllocaInst& copy, llvm::AllocaInst& original, llvm::DILocation* call) {
    llvm::DILocalScope* block = original.getFunction()->getSubprogram();
    if (block == nullptr) {
        return;
    }
    for (const llvm::DbgVariableRecord* declaration : llvm::findDVRDeclares(&original)) {
        block = declaration->getVariable()->getScope()->getNonLexicalBlockFileScope();
    }
    // Clang calls a destructor, and reads a result that was built in place, just after the braces.
    for (const llvm::User* user : original.users()) {
        const std::optional<SourceScope> named = scope_of_instruction(*llvm::cast<llvm::Instruction>(user));
        while (named && llvm::isa<llvm::DILexicalBlockBase>(block) && !SourceScope{block}.contains(*named)) {
            block = llvm::cast<llvm::DILexicalBlockBase>(block)->getScope()->getNonLexicalBlockFileScope();
        }
    }
    copy.setMetadata(variable_scope_kind, llvm::DILocation::get(copy.getContext(), 0, 0, block, call));
}

void end_scope(llvm::AllocaInst& variable) {
    llvm::LLVMContext& context = variable.getContext();
    const auto* place = llvm::cast<llvm::DILocation>(variable.getMetadata(variable_scope_kind));
    auto* braces = llvm::DILexicalBlock::getDistinct(context, place->getScope(), place->getFile(), 0, 0);
    variable.setMetadata(variable_scope_kind,
                         llvm::DILocation::get(context, 0, 0, braces, place->getInlinedAt()));
}

bool outlives(const llvm::Instruction& access, const llvm::AllocaInst& variable) {
    const std::optional<SourceScope> own = scope_of_variable(variable);
    const std::optional<SourceScope> used = scope_of_instruction(access);
    return own && used && !own->contains(*used);
}

} // namespace stagesim::isa::flattening
