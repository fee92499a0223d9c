#include "isa/frontends/clang/flattening/steps.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>

// Assignments are noted as debug records. Those are no uses, so they keep no variable out of registers.
namespace stagesim::isa::flattening {
namespace {

/// On a variable in memory: its declaration, and the byte of that at which it starts.
constexpr llvm::StringLiteral shown_kind = "stagesim.shown";

void set_shown(llvm::AllocaInst& variable, llvm::Metadata* declaration, std::uint64_t offset) {
    llvm::LLVMContext& context = variable.getContext();
    auto* const place = llvm::DIExpression::get(context, {llvm::dwarf::DW_OP_plus_uconst, offset});
    variable.setMetadata(shown_kind, llvm::MDTuple::get(context, {declaration, place}));
}

} // namespace

void choose_shown_variables(llvm::Function& function, const IsShown& is_shown) {
    for (llvm::AllocaInst* variable : instructions_of_kind<llvm::AllocaInst>(function)) {
        const llvm::DILocalVariable* declaration = declaration_of(*variable);
        if (declaration != nullptr && !declaration->isArtificial() && !declaration->getName().empty() &&
            is_shown(*declaration)) {
            set_shown(*variable, const_cast<llvm::DILocalVariable*>(declaration), 0);
        }
    }
}

void show_as_part(llvm::AllocaInst& part, const llvm::AllocaInst& whole, std::uint64_t offset) {
    if (const llvm::MDNode* shown = whole.getMetadata(shown_kind)) {
        set_shown(part, shown->getOperand(0),
                  shown_offset(*llvm::cast<llvm::DIExpression>(shown->getOperand(1))) + offset);
    }
}

void note_assignments(llvm::AllocaInst& variable) {
    const llvm::MDNode* shown = variable.getMetadata(shown_kind);
    if (shown == nullptr) {
        return;
    }
    for (llvm::User* user : variable.users()) {
        if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
            store->getParent()->insertDbgRecordBefore(
                llvm::DbgVariableRecord::createDbgVariableRecord(
                    store->getValueOperand(), llvm::cast<llvm::DILocalVariable>(shown->getOperand(0)),
                    llvm::cast<llvm::DIExpression>(shown->getOperand(1)), store->getDebugLoc()),
                store->getIterator());
        }
    }
}

std::uint64_t shown_offset(const llvm::DIExpression& place) {
    return place.getElement(1);
}

} // namespace stagesim::isa::flattening
