#include "isa/frontends/clang/flattening/flatten.hpp"
#include "isa/frontends/clang/flattening/scopes.hpp"
#include "isa/frontends/clang/flattening/steps.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfo.h>

namespace stagesim::isa::flattening {
namespace {

constexpr llvm::StringLiteral declaration_kind = "stagesim.declaration";
constexpr llvm::StringLiteral narrowed_attribute = "stagesim-narrowed";

/// Before mem2reg, about this many of Clang's instructions stand for one of the program's.
constexpr std::uint64_t unpromoted_growth = 4;

llvm::Function* callee_with_body(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) {
        return nullptr;
    }
    auto* callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
    const bool fits = callee != nullptr && callee->getFunctionType() == call->getFunctionType();
    return fits && !callee->isDeclaration() ? callee : nullptr;
}

/// Walks the call graph before anything is copied, so that a kernel past the limit is refused at once.
class CallGraphSurvey {
public:
    std::uint64_t inlined_size(llvm::Function& function) {
        if (!function.hasFnAttribute(narrowed_attribute)) {
            narrow_vector_accesses(function);
            mark_virtual_calls(function);
            function.addFnAttr(narrowed_attribute);
        }
        sizes_[&function] = std::nullopt;
        std::uint64_t size = 0;
        for (const llvm::Instruction& instruction : llvm::instructions(function)) {
            llvm::Function* callee = callee_with_body(instruction);
            size = llvm::SaturatingAdd(size, callee == nullptr ? 1 : size_of_call(instruction, *callee));
        }
        sizes_[&function] = size;
        return size;
    }

private:
    std::uint64_t size_of_call(const llvm::Instruction& call, llvm::Function& callee) {
        const auto known = sizes_.find(&callee);
        if (known == sizes_.end()) {
            return llvm::SaturatingAdd<std::uint64_t>(inlined_size(callee), 1);
        }
        if (known->second) {
            return llvm::SaturatingAdd<std::uint64_t>(*known->second, 1);
        }
        const llvm::DILocation* place = call.getDebugLoc();
        throw Error(fmt::format("{}recursion is not supported: write {} as a loop",
                                place == nullptr
                                    ? std::string()
                                    : fmt::format("{}:{}: ", place->getFilename().str(), place->getLine()),
                                llvm::demangle(callee.getName())));
    }

    /// Each function's size after inlining; empty while the function is being walked, which detects
    /// recursion.
    llvm::DenseMap<llvm::Function*, std::optional<std::uint64_t>> sizes_;
};

llvm::SmallPtrSet<const llvm::BasicBlock*, 16> blocks_in_loops(llvm::Function& function) {
    llvm::SmallPtrSet<const llvm::BasicBlock*, 16> blocks;
    for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
        if (component.hasCycle()) {
            blocks.insert(component->begin(), component->end());
        }
    }
    return blocks;
}

/// Copies one call of one function to the builder's place, and leaves the builder where the call returns.
class InlinedCall {
public:
    InlinedCall(llvm::IRBuilder<>& builder, llvm::DILocation* call_site, bool is_in_loop)
        : builder_(builder), call_site_(call_site), is_call_in_loop_(is_in_loop) {}

    llvm::Value* copy_body(llvm::Function& callee, llvm::ArrayRef<llvm::Value*> arguments) {
        for (llvm::Argument& parameter : callee.args()) {
            copies_[&parameter] = arguments[parameter.getArgNo()];
        }
        llvm::BasicBlock* following = builder_.GetInsertBlock()->getNextNode();
        const llvm::ReversePostOrderTraversal<llvm::Function*> order(&callee);
        const llvm::SmallPtrSet<llvm::BasicBlock*, 16> reachable(order.begin(), order.end());
        for (llvm::BasicBlock& block : callee) {
            if (reachable.contains(&block)) {
                copies_[&block] = block.isEntryBlock() ? builder_.GetInsertBlock() : add_block(following);
            }
        }
        const auto repeated = blocks_in_loops(callee);
        for (llvm::BasicBlock* block : order) {
            is_in_loop_ = is_call_in_loop_ || repeated.contains(block);
            builder_.SetInsertPoint(llvm::cast<llvm::BasicBlock>(copies_[block]));
            for (llvm::Instruction& instruction : *block) {
                if (is_in_loop_) {
                    renew_variables_declared_before(instruction);
                }
                llvm::Value* copy = copy_instruction(instruction);
                copies_[&instruction] = copy;
            }
            last_blocks_[block] = builder_.GetInsertBlock();
        }
        for (llvm::PHINode* phi : phis_) {
            connect(*phi);
        }
        return join_returns(callee.getReturnType(), following);
    }

private:
    struct Return {
        llvm::BasicBlock* block;
        llvm::Value* value;
        llvm::DILocation* place;
    };

    llvm::BasicBlock* add_block(llvm::BasicBlock* before) {
        return llvm::BasicBlock::Create(builder_.getContext(), "", builder_.GetInsertBlock()->getParent(),
                                        before);
    }

    llvm::Value* copy_of(llvm::Value* value) const {
        llvm::Value* copy = copies_.lookup(value);
        return copy == nullptr ? value : copy;
    }

    llvm::DILocation* inlined(llvm::DILocation* own) const {
        return call_site_ == nullptr ? own
                                     : llvm::DILocation::get(own->getContext(), own->getLine(),
                                                             own->getColumn(), own->getScope(), call_site_);
    }

    llvm::DILocation* place_of(const llvm::Instruction& instruction) const {
        if (llvm::DILocation* own = instruction.getDebugLoc()) {
            return inlined(own);
        }
        // Line 0 is charged to the call too, but does not say that the instruction stands outside the callee.
        llvm::DISubprogram* callee = instruction.getFunction()->getSubprogram();
        return call_site_ == nullptr || callee == nullptr
                   ? call_site_
                   : llvm::DILocation::get(callee->getContext(), 0, 0, callee, call_site_);
    }

    /// A variable is unwritten each time that its declaration is reached.
    void renew_variables_declared_before(llvm::Instruction& instruction) {
        for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
            if (record.isDbgDeclare() && !record.getVariable()->isParameter() &&
                llvm::isa_and_nonnull<llvm::AllocaInst>(record.getAddress())) {
                builder_.SetCurrentDebugLocation(inlined(record.getDebugLoc()));
                builder_.CreateLifetimeStart(copy_of(record.getAddress()));
            }
        }
    }

    void add_variable(llvm::Instruction& variable, llvm::Value& original) {
        llvm::BasicBlock& entry = builder_.GetInsertBlock()->getParent()->getEntryBlock();
        variable.insertInto(&entry, entry.begin());
        for (llvm::DbgVariableRecord* declaration : llvm::findDVRDeclares(&original)) {
            variable.setMetadata(declaration_kind, declaration->getVariable());
            // LLVM appends a number to keep names apart; the dot shows where the source's name ends.
            variable.setName(declaration->getVariable()->getName() + ".");
        }
    }

    llvm::Value* copy_instruction(llvm::Instruction& instruction) {
        llvm::DILocation* place = place_of(instruction);
        builder_.SetCurrentDebugLocation(place);
        if (auto* leave = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) {
            returns_.push_back({builder_.GetInsertBlock(), copy_of(leave->getReturnValue()), place});
            return nullptr;
        }
        if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
            phis_.push_back(phi);
            return builder_.CreatePHI(phi->getType(), phi->getNumIncomingValues());
        }
        if (llvm::Function* callee = callee_with_body(instruction)) {
            const auto arguments = pass_arguments(llvm::cast<llvm::CallInst>(instruction), *callee);
            return InlinedCall(builder_, place, is_in_loop_).copy_body(*callee, arguments);
        }
        llvm::Instruction* copy = instruction.clone();
        for (llvm::Use& operand : copy->operands()) {
            operand.set(copy_of(operand));
        }
        auto* variable = llvm::dyn_cast<llvm::AllocaInst>(copy);
        if (variable != nullptr && !variable->isArrayAllocation()) {
            add_variable(*copy, instruction);
            set_scope(*variable, llvm::cast<llvm::AllocaInst>(instruction), call_site_);
            return copy;
        }
        return builder_.Insert(copy);
    }

    std::vector<llvm::Value*> pass_arguments(const llvm::CallInst& call, llvm::Function& callee) {
        std::vector<llvm::Value*> arguments;
        for (llvm::Argument& parameter : callee.args()) {
            llvm::Value* argument = copy_of(call.getArgOperand(parameter.getArgNo()));
            if (llvm::Type* type = parameter.getParamByValType()) {
                const llvm::Align alignment = parameter.getParamAlign().valueOrOne();
                auto* copy = new llvm::AllocaInst(type, argument->getType()->getPointerAddressSpace(),
                                                  nullptr, alignment);
                add_variable(*copy, parameter);
                builder_.CreateMemCpy(copy, alignment, argument, alignment,
                                      callee.getDataLayout().getTypeAllocSize(type));
                argument = copy;
            }
            arguments.push_back(argument);
        }
        return arguments;
    }

    void connect(llvm::PHINode& phi) {
        auto* copy = llvm::cast<llvm::PHINode>(copies_[&phi]);
        for (const llvm::Use& incoming : phi.incoming_values()) {
            if (llvm::BasicBlock* from = last_blocks_.lookup(phi.getIncomingBlock(incoming))) {
                copy->addIncoming(copy_of(incoming), from);
            }
        }
    }

    llvm::Value* join_returns(llvm::Type* type, llvm::BasicBlock* following) {
        if (returns_.size() == 1) {
            builder_.SetInsertPoint(returns_.front().block);
            builder_.SetCurrentDebugLocation(returns_.front().place);
            return returns_.front().value;
        }
        llvm::BasicBlock* join = add_block(following);
        llvm::PHINode* result =
            type->isVoidTy() ? nullptr : llvm::PHINode::Create(type, returns_.size(), "", join);
        for (const auto& [block, value, place] : returns_) {
            llvm::BranchInst::Create(join, block)->setDebugLoc(place);
            if (result != nullptr) {
                result->addIncoming(value, block);
            }
        }
        builder_.SetInsertPoint(join);
        return result;
    }

    llvm::IRBuilder<>& builder_;
    llvm::DILocation* call_site_;
    bool is_call_in_loop_;
    /// Whether the block that is being copied can run several times.
    bool is_in_loop_ = false;
    llvm::DenseMap<llvm::Value*, llvm::Value*> copies_;
    /// Inlining splits a block that has calls. This maps each original block to the piece that has its
    /// terminator.
    llvm::DenseMap<llvm::BasicBlock*, llvm::BasicBlock*> last_blocks_;
    std::vector<llvm::PHINode*> phis_;
    std::vector<Return> returns_;
};

} // namespace

llvm::Function& inline_calls(llvm::Function& function, std::uint64_t max_program_size) {
    if (CallGraphSurvey().inlined_size(function) / unpromoted_growth > max_program_size) {
        refuse_size(function, max_program_size);
    }
    llvm::Function* flat = llvm::Function::Create(function.getFunctionType(), llvm::Function::PrivateLinkage,
                                                  "stagesim.flat", function.getParent());
    flat->setAttributes(function.getAttributes());
    std::vector<llvm::Value*> arguments;
    for (llvm::Argument& parameter : flat->args()) {
        parameter.setName(function.getArg(parameter.getArgNo())->getName());
        arguments.push_back(&parameter);
    }
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", flat));
    InlinedCall(builder, nullptr, false).copy_body(function, arguments);
    builder.CreateRetVoid();
    return *flat;
}

} // namespace stagesim::isa::flattening

const llvm::DILocalVariable* stagesim::isa::flattening::declaration_of(const llvm::AllocaInst& variable) {
    return llvm::cast_or_null<llvm::DILocalVariable>(variable.getMetadata(flattening::declaration_kind));
}
