#include "isa/frontends/clang/flattening/scopes.hpp"
#include "isa/frontends/clang/flattening/steps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

// A variable that is declared in a loop ends with each pass, but has the same address in the next.
namespace stagesim::isa::flattening {
namespace {

/// A loop that `goto` makes within the variable's braces does not end it.
bool ends_with_each_pass(const llvm::AllocaInst& variable, const llvm::Loop& loop) {
    const auto declares_in_loop = [&](const llvm::User* user) {
        const auto* instruction = llvm::cast<llvm::Instruction>(user);
        return instruction->isLifetimeStartOrEnd() && loop.contains(instruction);
    };
    const auto leaves_scope = [&](const llvm::BasicBlock* block) {
        return llvm::any_of(*block, [&](const llvm::Instruction& each) { return outlives(each, variable); });
    };
    return llvm::any_of(variable.users(), declares_in_loop) && llvm::any_of(loop.blocks(), leaves_scope);
}

/// Makes the pointers to one variable that reach the next pass of one loop point to an ended twin of it.
class PointerRetirement {
public:
    PointerRetirement(llvm::AllocaInst& variable, const llvm::Loop& loop) : loop_(loop) { collect(variable); }

    void apply() {
        for (llvm::PHINode& carried : loop_.getHeader()->phis()) {
            for (llvm::Use& incoming : carried.incoming_values()) {
                if (loop_.contains(carried.getIncomingBlock(incoming))) {
                    incoming.set(twin_of(incoming));
                }
            }
        }
    }

private:
    void collect(llvm::Instruction& pointer) {
        if (!twins_.try_emplace(&pointer, nullptr).second) {
            return;
        }
        for (llvm::User* user : pointer.users()) {
            auto* next = llvm::cast<llvm::Instruction>(user);
            const bool passes_on =
                llvm::isa<llvm::PHINode>(next)
                    ? next->getParent() != loop_.getHeader()
                    : llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst, llvm::SelectInst>(next);
            if (passes_on && loop_.contains(next)) {
                collect(*next);
            }
        }
    }

    llvm::Value* twin_of(llvm::Value* value) {
        const auto known = twins_.find(value);
        if (known == twins_.end()) {
            return value;
        }
        if (known->second == nullptr) {
            auto* original = llvm::cast<llvm::Instruction>(value);
            llvm::Instruction* twin = known->second = original->clone();
            twin->insertBefore(original);
            twin->setName(original->getName());
            if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(twin)) {
                end_scope(*variable);
            }
            for (llvm::Use& operand : twin->operands()) {
                operand.set(twin_of(operand));
            }
        }
        return known->second;
    }

    const llvm::Loop& loop_;
    /// What may point to the variable of the present pass. A twin is null until it is needed.
    llvm::DenseMap<llvm::Value*, llvm::Instruction*> twins_;
};

} // namespace

void retire_pointers_of_earlier_passes(llvm::Function& function) {
    const std::vector<llvm::AllocaInst*> variables = instructions_of_kind<llvm::AllocaInst>(function);
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
        for (llvm::AllocaInst* variable : variables) {
            if (ends_with_each_pass(*variable, *loop)) {
                PointerRetirement(*variable, *loop).apply();
            }
        }
    }
}

} // namespace stagesim::isa::flattening
