#include "isa/frontends/clang/flattening/steps.hpp"

namespace stagesim::isa::flattening {
namespace {

/// The only load through the phi, if every arm leads straight to it with no side effect on the way.
llvm::LoadInst* immediate_reader(llvm::PHINode& choice) {
    auto* load = choice.hasOneUse() ? llvm::dyn_cast<llvm::LoadInst>(choice.user_back()) : nullptr;
    if (load == nullptr || load->getParent() != choice.getParent()) {
        return nullptr;
    }
    const bool arms_lead_only_here = llvm::all_of(
        choice.blocks(), [](const llvm::BasicBlock* arm) { return arm->getSingleSuccessor() != nullptr; });
    const bool is_disturbed =
        std::any_of(choice.getIterator(), load->getIterator(),
                    [](const llvm::Instruction& between) { return between.mayHaveSideEffects(); });
    return arms_lead_only_here && !is_disturbed ? load : nullptr;
}

bool is_private_variable(const llvm::Value* pointer) {
    return llvm::isa<llvm::AllocaInst>(pointer->stripInBoundsConstantOffsets());
}

} // namespace

bool read_before_choosing(llvm::Function& function) {
    bool changed = false;
    for (llvm::PHINode* choice : instructions_of_kind<llvm::PHINode>(function)) {
        llvm::LoadInst* load = immediate_reader(*choice);
        if (load == nullptr || llvm::none_of(choice->incoming_values(), is_private_variable)) {
            continue;
        }
        llvm::PHINode* value =
            llvm::PHINode::Create(load->getType(), choice->getNumIncomingValues(), "", choice);
        for (const llvm::Use& pointer : choice->incoming_values()) {
            llvm::BasicBlock* arm = choice->getIncomingBlock(pointer);
            llvm::Instruction* early = load->clone();
            early->setOperand(llvm::LoadInst::getPointerOperandIndex(), pointer);
            early->insertBefore(arm->getTerminator());
            value->addIncoming(early, arm);
        }
        load->replaceAllUsesWith(value);
        load->eraseFromParent();
        choice->eraseFromParent();
        changed = true;
    }
    return changed;
}

} // namespace stagesim::isa::flattening
