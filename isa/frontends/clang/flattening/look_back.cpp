#include "isa/frontends/clang/flattening/steps.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>

namespace stagesim::isa::flattening {
namespace {

bool is_in_cub_file(const llvm::DILocation& place, std::initializer_list<llvm::StringRef> names) {
    const llvm::StringRef path = place.getFilename();
    return path.contains("cub/") && llvm::is_contained(names, path.rsplit('/').second);
}

bool is_part_of_look_back(const llvm::Instruction& instruction) {
    const llvm::DILocation* place = instruction.getDebugLoc();
    if (place == nullptr || !is_in_cub_file(*place, {"thread_load.cuh", "thread_store.cuh"})) {
        return false;
    }
    while (place != nullptr && is_in_cub_file(*place, {"thread_load.cuh", "thread_store.cuh"})) {
        place = place->getInlinedAt();
    }
    return place != nullptr &&
           is_in_cub_file(*place, {"single_pass_scan_operators.cuh", "agent_radix_sort_onesweep.cuh"});
}

void make_relaxed(llvm::CallInst& call, const llvm::InlineAsm& statement) {
    constexpr llvm::StringLiteral cache_hint = ".cg.";
    std::string text = statement.getAsmString();
    if (const std::size_t position = text.find(cache_hint); position != std::string::npos) {
        text.replace(position, cache_hint.size(), ".relaxed.gpu.");
        call.setCalledOperand(llvm::InlineAsm::get(
            statement.getFunctionType(), text, statement.getConstraintString(), statement.hasSideEffects()));
    }
}

} // namespace

void make_look_back_atomic(llvm::Function& function) {
    for (llvm::Instruction& instruction :
         llvm::make_filter_range(llvm::instructions(function), is_part_of_look_back)) {
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
            load != nullptr && load->isVolatile()) {
            load->setAtomic(llvm::AtomicOrdering::Monotonic);
        } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
                   store != nullptr && store->isVolatile()) {
            store->setAtomic(llvm::AtomicOrdering::Monotonic);
        } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
                   call != nullptr && call->isInlineAsm()) {
            make_relaxed(*call, *llvm::cast<llvm::InlineAsm>(call->getCalledOperand()));
        }
    }
}

} // namespace stagesim::isa::flattening
