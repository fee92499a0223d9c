#include "isa/frontends/clang/flattening/steps.hpp"
#include "isa/frontends/clang/language/language.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Operator.h>

namespace stagesim::isa::flattening {
namespace {

/// On a virtual call: the byte offset of its entry in the table of virtual functions.
constexpr llvm::StringLiteral entry_kind = "stagesim.virtual_entry";

using Targets = llvm::SetVector<llvm::Function*>;

bool is_indirect(const llvm::CallInst& call) {
    return !call.isInlineAsm() &&
           !llvm::isa<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

/// Constructors store addresses within a table. From each, this adds the function that lies `entry` further.
void add_overriders(llvm::GlobalVariable& table, const llvm::Constant& address, std::uint64_t entry,
                    Targets& targets) {
    const llvm::DataLayout& layout = table.getParent()->getDataLayout();
    if (llvm::isa<llvm::GEPOperator>(address)) {
        llvm::APInt offset(layout.getIndexTypeSizeInBits(address.getType()), entry);
        address.stripAndAccumulateConstantOffsets(layout, offset, true);
        llvm::Type* pointer = table.getValueType()->getStructElementType(0)->getArrayElementType();
        if (llvm::Constant* found =
                llvm::ConstantFoldLoadFromConst(table.getInitializer(), pointer, offset, layout)) {
            if (auto* function = llvm::dyn_cast<llvm::Function>(found->stripPointerCastsAndAliases())) {
                targets.insert(function);
            }
        }
    }
    for (const llvm::User* user : address.users()) {
        if (const auto* derived = llvm::dyn_cast<llvm::ConstantExpr>(user)) {
            add_overriders(table, *derived, entry, targets);
        }
    }
}

bool is_table_of_virtual_functions(const llvm::GlobalVariable& variable) {
    // These are the C++ ABI's prefixes for a class's table, and for one that is used during construction.
    return variable.hasInitializer() &&
           (variable.getName().starts_with("_ZTV") || variable.getName().starts_with("_ZTC"));
}

bool is_inlined_within(const llvm::CallInst& call, const llvm::Function& function) {
    for (const llvm::DILocation* place = call.getDebugLoc(); place != nullptr;
         place = place->getInlinedAt()) {
        if (place->getScope()->getSubprogram() == function.getSubprogram()) {
            return true;
        }
    }
    return false;
}

Targets possible_targets(llvm::CallInst& call) {
    Targets targets;
    if (const llvm::MDNode* entry = call.getMetadata(entry_kind)) {
        const std::uint64_t offset =
            llvm::mdconst::extract<llvm::ConstantInt>(entry->getOperand(0))->getZExtValue();
        for (llvm::GlobalVariable& table :
             llvm::make_filter_range(call.getModule()->globals(), is_table_of_virtual_functions)) {
            add_overriders(table, table, offset, targets);
        }
    } else {
        for (llvm::Function& function : *call.getModule()) {
            if (function.hasAddressTaken()) {
                targets.insert(&function);
            }
        }
    }
    // A recursive call cannot be inlined. It is left to fail if it ever happens, since most are only
    // apparent.
    targets.remove_if([&](const llvm::Function* function) {
        return function->getFunctionType() != call.getFunctionType() ||
               function->getName().starts_with("__cxa_") || is_inlined_within(call, *function);
    });
    return targets;
}

void choose_among(llvm::CallInst& call, const Targets& targets) {
    llvm::BasicBlock* before = call.getParent();
    llvm::BasicBlock* after = before->splitBasicBlock(&call);
    before->getTerminator()->eraseFromParent();
    const auto add_block = [&] {
        return llvm::BasicBlock::Create(call.getContext(), "", after->getParent(), after);
    };
    llvm::IRBuilder<> builder(before);
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    llvm::PHINode* result = call.getType()->isVoidTy()
                                ? nullptr
                                : llvm::PHINode::Create(call.getType(), targets.size(), "", &call);
    llvm::Value* pointer = call.getCalledOperand();
    for (llvm::Function* target : targets) {
        llvm::BasicBlock* chosen = add_block();
        llvm::BasicBlock* otherwise = add_block();
        llvm::Value* address = llvm::ConstantExpr::getPointerCast(target, pointer->getType());
        builder.CreateCondBr(builder.CreateICmpEQ(pointer, address), chosen, otherwise);
        builder.SetInsertPoint(chosen);
        auto* direct = llvm::cast<llvm::CallInst>(builder.Insert(call.clone()));
        direct->setCalledFunction(target);
        builder.CreateBr(after);
        if (result != nullptr) {
            result->addIncoming(direct, chosen);
        }
        builder.SetInsertPoint(otherwise);
    }
    builder.CreateCall(
        call.getModule()->getOrInsertFunction(language::failed_call_function, builder.getVoidTy()));
    builder.CreateUnreachable();
    if (result != nullptr) {
        call.replaceAllUsesWith(result);
    }
    call.eraseFromParent();
}

} // namespace

void mark_virtual_calls(llvm::Function& function) {
    for (llvm::CallInst* call : instructions_of_kind<llvm::CallInst>(function)) {
        auto* load = llvm::dyn_cast<llvm::LoadInst>(call->getCalledOperand()->stripPointerCasts());
        auto* entry =
            load == nullptr ? nullptr : llvm::dyn_cast<llvm::GEPOperator>(load->getPointerOperand());
        // Clang gives this name to the address of the entry.
        if (entry == nullptr || !entry->getName().starts_with("vfn") ||
            !entry->getPointerOperand()->getName().starts_with("vtable")) {
            continue;
        }
        llvm::APInt offset(function.getDataLayout().getIndexTypeSizeInBits(entry->getType()), 0);
        if (entry->accumulateConstantOffset(function.getDataLayout(), offset)) {
            llvm::Metadata* number =
                llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(call->getContext(), offset));
            call->setMetadata(entry_kind, llvm::MDNode::get(call->getContext(), number));
        }
    }
}

bool expand_indirect_calls(llvm::Function& function) {
    bool changed = false;
    for (llvm::CallInst* call : instructions_of_kind<llvm::CallInst>(function)) {
        if (is_indirect(*call)) {
            choose_among(*call, possible_targets(*call));
            changed = true;
        }
    }
    return changed;
}

} // namespace stagesim::isa::flattening
