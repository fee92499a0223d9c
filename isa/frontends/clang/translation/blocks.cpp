#include "isa/frontends/clang/translation/blocks.hpp"

#include "isa/frontends/clang/language/term.hpp"
#include "isa/frontends/clang/translation/assignments.hpp"
#include "isa/frontends/clang/translation/operations.hpp"
#include "isa/frontends/clang/translation/source_rules.hpp"

#include <stagesim/error.hpp>

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

namespace stagesim::isa::translation {
namespace {

/// The factor of the `#pragma unroll` that a loop's backward branch carries.
std::uint32_t unroll_factor(const llvm::MDNode& loop) {
    for (const llvm::MDOperand& operand : loop.operands()) {
        const auto* hint = llvm::dyn_cast<llvm::MDTuple>(operand);
        if (hint == nullptr || hint->getNumOperands() == 0) {
            continue;
        }
        const llvm::MDOperand& name = hint->getOperand(0);
        if (name.equalsStr("llvm.loop.unroll.count")) {
            return llvm::mdconst::extract<llvm::ConstantInt>(hint->getOperand(1))->getZExtValue();
        }
        if (name.equalsStr("llvm.loop.unroll.disable")) {
            return 1;
        }
        if (name.equalsStr("llvm.loop.unroll.enable") || name.equalsStr("llvm.loop.unroll.full")) {
            return Block::unroll_fully;
        }
    }
    return Block::unroll_unspecified;
}

using BlockOrder = llvm::ReversePostOrderTraversal<llvm::Function*>;

/// Whether `goto` or `switch` enters a loop in its middle. A block can then be reached from later ones alone.
bool has_loop_with_several_entries(llvm::Function& kernel, const BlockOrder& order) {
    const llvm::DominatorTree dominators(kernel);
    llvm::DenseSet<const llvm::BasicBlock*> earlier;
    return llvm::any_of(order, [&](const llvm::BasicBlock* block) {
        earlier.insert(block);
        return llvm::any_of(llvm::successors(block), [&](const llvm::BasicBlock* successor) {
            return earlier.contains(successor) && !dominators.dominates(successor, block);
        });
    });
}

class BlockTranslator {
public:
    explicit BlockTranslator(Context& context) : context_(context), builder_(context.builder) {}

    void run(llvm::Function& kernel) {
        const BlockOrder order(&kernel);
        prunes_ = !has_loop_with_several_entries(kernel, order);
        blocks_[&kernel.getEntryBlock()].first = builder_.block();
        for (const llvm::BasicBlock* block : order) {
            BlockState& state = blocks_[block];
            if (state.first) {
                translate_block(*block, state);
            }
            state.is_passed = true;
        }
        for (const auto& [phi, carriers] : carried_phis_) {
            carry_values_into(*phi, carriers);
        }
    }

private:
    struct BlockState {
        /// The first of our blocks for this LLVM block; set once an edge leads here.
        std::optional<BlockId> first;
        /// The block that was current at the terminator.
        BlockId last = 0;
        bool is_passed = false;
        llvm::SmallPtrSet<const llvm::BasicBlock*, 2> live_predecessors;
    };

    void translate_block(const llvm::BasicBlock& block, BlockState& state) {
        builder_.move_to(*state.first);
        for (const llvm::Instruction& instruction : block) {
            show_assignments_before(context_, instruction);
            context_.set_location(instruction);
            if (instruction.isTerminator()) {
                state.last = builder_.block();
                translate_terminator(instruction);
            } else if (instruction.isLifetimeStartOrEnd()) {
                builder_.effect(Opcode::declare, {context_.scalar(instruction.getOperand(1))});
            } else if (!llvm::isa<llvm::AllocaInst>(instruction)) {
                const BlockId current = builder_.block();
                const std::size_t first = builder_.program().blocks[current].instructions.size();
                context_.define(&instruction, translate_instruction(instruction));
                add_source_rules(context_, instruction, current, first);
            }
        }
    }

    language::Components translate_instruction(const llvm::Instruction& instruction) {
        if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
            return translate_phi(*phi);
        }
        if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
            return translate_call(context_, *call);
        }
        if (std::optional<language::Components> results = translate_access(context_, instruction)) {
            return *results;
        }
        return translate_operation(context_, llvm::cast<llvm::Operator>(instruction));
    }

    /// Each predecessor moves its value into a carrier register, and the block moves it out. So no edge needs
    /// a block of its own, and no move overwrites another's source. Coalescing removes nearly all these
    /// moves.
    language::Components translate_phi(const llvm::PHINode& phi) {
        const auto& live = blocks_[phi.getParent()].live_predecessors;
        if (live.size() == 1 &&
            llvm::all_of(phi.blocks(), [&](const auto* from) { return blocks_[from].is_passed; })) {
            return context_.components(phi.getIncomingValueForBlock(*live.begin()));
        }
        language::Components carriers;
        language::Components results;
        for (const Type type : context_.types(phi.getType())) {
            carriers.push_back(builder_.program().add_register(type, phi.getName().split('.').first.str()));
            results.push_back(builder_.emit(Opcode::move, type, {carriers.back()}));
        }
        carried_phis_.emplace_back(&phi, std::move(carriers));
        return results;
    }

    void carry_values_into(const llvm::PHINode& phi, const language::Components& carriers) {
        auto waiting = blocks_[phi.getParent()].live_predecessors;
        for (const llvm::BasicBlock* from : phi.blocks()) {
            if (!waiting.erase(from)) {
                continue;
            }
            builder_.move_to(blocks_[from].last);
            std::vector<Instruction>& instructions = builder_.program().blocks[builder_.block()].instructions;
            Instruction terminator = std::move(instructions.back());
            instructions.pop_back();
            builder_.set_location(terminator.location);
            const language::Components values = context_.components(phi.getIncomingValueForBlock(from));
            for (const auto& [carrier, value] : llvm::zip(carriers, values)) {
                builder_.assign(carrier, value);
            }
            builder_.append(std::move(terminator));
        }
    }

    BlockId edge(const llvm::Instruction& terminator, const llvm::BasicBlock* target) {
        BlockState& state = blocks_[target];
        state.live_predecessors.insert(terminator.getParent());
        if (!state.first) {
            state.first = builder_.add_block();
        }
        const llvm::MDNode* loop = terminator.getMetadata(llvm::LLVMContext::MD_loop);
        if (loop != nullptr && state.is_passed) {
            builder_.program().blocks[*state.first].unroll = unroll_factor(*loop);
        }
        return *state.first;
    }

    void translate_branch(const llvm::BranchInst& branch) {
        const Value condition =
            branch.isConditional() ? context_.scalar(branch.getCondition()) : Value::predicate(true);
        if (branch.isUnconditional() || (condition.is_immediate() && prunes_)) {
            builder_.jump(edge(branch, branch.getSuccessor(condition.bits != 0 ? 0 : 1)));
            return;
        }
        const BlockId if_true = edge(branch, branch.getSuccessor(0));
        builder_.branch(condition, if_true, edge(branch, branch.getSuccessor(1)));
    }

    void translate_switch(const llvm::SwitchInst& choice) {
        const language::Term selector(builder_, context_.scalar(choice.getCondition()));
        for (const auto& arm : choice.cases()) {
            const Value matches =
                selector.equals(selector.with_bits(arm.getCaseValue()->getZExtValue())).value();
            if (matches.is_immediate() && prunes_) {
                if (matches.bits == 0) {
                    continue;
                }
                builder_.jump(edge(choice, arm.getCaseSuccessor()));
                return;
            }
            const BlockId next = builder_.add_block();
            builder_.branch(matches, edge(choice, arm.getCaseSuccessor()), next);
            builder_.move_to(next);
        }
        builder_.jump(edge(choice, choice.getDefaultDest()));
    }

    void translate_terminator(const llvm::Instruction& terminator) {
        if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
            translate_branch(*branch);
        } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
            translate_switch(*choice);
        } else if (llvm::isa<llvm::ReturnInst>(terminator)) {
            builder_.exit();
        } else if (llvm::isa<llvm::UnreachableInst>(terminator)) {
            // After a failed assertion, the work-item has ended already.
            builder_.effect(Opcode::trap, {}, {.text = "this place must never be reached"});
            builder_.exit();
        } else {
            throw Error("computed and assembly forms of goto, and exceptions, are not supported");
        }
    }

    Context& context_;
    Builder& builder_;
    bool prunes_ = true;
    std::unordered_map<const llvm::BasicBlock*, BlockState> blocks_;
    std::vector<std::pair<const llvm::PHINode*, language::Components>> carried_phis_;
};

} // namespace

void translate_blocks(Context& context, llvm::Function& kernel) {
    BlockTranslator(context).run(kernel);
}

} // namespace stagesim::isa::translation
