#include "isa/frontends/clang/flattening/bounds.hpp"
#include "isa/frontends/clang/flattening/layout.hpp"
#include "isa/frontends/clang/flattening/scopes.hpp"
#include "isa/frontends/clang/flattening/steps.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <map>

namespace stagesim::isa::flattening {
namespace {

bool is_declaration(const llvm::User* user) {
    return llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd();
}

/// Whether an access at this constant offset of a variable leaves a row or a member, or touches a misaligned
/// vector.
bool breaks_bound(const llvm::Instruction& access, std::uint64_t offset) {
    return llvm::any_of(bounds_of(*llvm::getLoadStorePointerOperand(&access), access),
                        [&](const SourceBound& each) {
                            const auto distance = static_cast<std::uint64_t>(each.distance.value_or(-1));
                            return each.bound.kind != Bound::Kind::vector || distance >= each.bound.bytes ||
                                   (offset - distance) % each.bound.alignment != 0;
                        });
}

/// Replaces one private variable by a variable for each scalar that is accessed in it.
class VariableSplit {
public:
    explicit VariableSplit(llvm::AllocaInst& variable)
        : variable_(variable), layout_(variable.getDataLayout()), builder_(&variable),
          bytes_(layout_.getTypeAllocSize(variable.getAllocatedType())) {}

    bool is_possible() {
        return !variable_.isArrayAllocation() && survey(variable_, 0) && slots_are_disjoint();
    }

    void apply() {
        for (auto& [offset, slot] : slots_) {
            slot.variable = builder_.CreateAlloca(slot.type, nullptr, variable_.getName());
            show_as_part(*slot.variable, variable_, offset);
        }
        for (const auto& [access, offset] : accesses_) {
            builder_.SetInsertPoint(access);
            if (auto* store = llvm::dyn_cast<llvm::StoreInst>(access)) {
                write(store->getValueOperand(), offset);
            } else {
                access->replaceAllUsesWith(read(access->getType(), offset));
            }
            access->eraseFromParent();
        }
        for (llvm::Instruction* declaration : declarations_) {
            builder_.SetInsertPoint(declaration);
            for (const auto& [offset, slot] : slots_) {
                builder_.CreateLifetimeStart(slot.variable);
            }
            declaration->eraseFromParent();
        }
        for (llvm::Instruction* address : llvm::reverse(addresses_)) {
            address->eraseFromParent();
        }
    }

private:
    struct Slot {
        llvm::Type* type = nullptr;
        llvm::AllocaInst* variable = nullptr;
    };

    bool survey(llvm::Instruction& address, std::int64_t offset) {
        addresses_.push_back(&address);
        return llvm::all_of(address.uses(), [&](llvm::Use& use) { return survey_use(use, offset); });
    }

    bool survey_use(llvm::Use& use, std::int64_t offset) {
        auto* user = llvm::cast<llvm::Instruction>(use.getUser());
        if (auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
            llvm::APInt sum(64, offset, true);
            return element->accumulateConstantOffset(layout_, sum) && survey(*user, sum.getSExtValue());
        }
        if (llvm::isa<llvm::AddrSpaceCastInst>(user)) {
            return survey(*user, offset);
        }
        if (is_declaration(user)) {
            declarations_.push_back(user);
            return true;
        }
        const bool is_stored_to = llvm::isa<llvm::StoreInst>(user) &&
                                  use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
        return (is_stored_to || llvm::isa<llvm::LoadInst>(user)) && survey_access(*user, offset);
    }

    bool survey_access(llvm::Instruction& access, std::uint64_t offset) {
        llvm::Type* type = llvm::getLoadStoreType(&access);
        // A variable with a faulty access stays in memory, where the checker sees the fault.
        if (offset >= bytes_ || layout_.getTypeStoreSize(type) > bytes_ - offset || access.isVolatile() ||
            !llvm::isAligned(llvm::getLoadStoreAlignment(&access), offset) || outlives(access, variable_) ||
            breaks_bound(access, offset)) {
            return false;
        }
        accesses_.emplace_back(&access, offset);
        return llvm::all_of(scalars_of(type, layout_), [&](const TypePart& scalar) {
            llvm::Type*& known =
                slots_.try_emplace(offset + scalar.offset, Slot{scalar.type}).first->second.type;
            const bool is_convertible =
                llvm::CastInst::isBitOrNoopPointerCastable(known, scalar.type, layout_) ||
                (known->isPointerTy() && scalar.type->isPointerTy());
            if (known->isIntegerTy()) {
                known = scalar.type;
            }
            return is_convertible;
        });
    }

    bool slots_are_disjoint() const {
        std::uint64_t end = 0;
        for (const auto& [offset, slot] : slots_) {
            if (offset < end) {
                return false;
            }
            end = offset + layout_.getTypeStoreSize(slot.type);
        }
        return true;
    }

    llvm::Value* convert(llvm::Value* value, llvm::Type* type) {
        return value->getType()->isPointerTy() && type->isPointerTy()
                   ? builder_.CreateAddrSpaceCast(value, type)
                   : builder_.CreateBitOrPointerCast(value, type);
    }

    llvm::Value* read(llvm::Type* type, std::uint64_t offset) {
        if (!type->isAggregateType() && !type->isVectorTy()) {
            const Slot& slot = slots_.at(offset);
            return convert(builder_.CreateLoad(slot.type, slot.variable), type);
        }
        llvm::Value* whole = llvm::PoisonValue::get(type);
        unsigned index = 0;
        for (const TypePart& part : parts_of(type, layout_)) {
            llvm::Value* value = read(part.type, offset + part.offset);
            whole = type->isVectorTy() ? builder_.CreateInsertElement(whole, value, index)
                                       : builder_.CreateInsertValue(whole, value, index);
            ++index;
        }
        return whole;
    }

    void write(llvm::Value* value, std::uint64_t offset) {
        llvm::Type* type = value->getType();
        if (!type->isAggregateType() && !type->isVectorTy()) {
            const Slot& slot = slots_.at(offset);
            builder_.CreateStore(convert(value, slot.type), slot.variable);
        }
        unsigned index = 0;
        for (const TypePart& part : parts_of(type, layout_)) {
            write(type->isVectorTy() ? builder_.CreateExtractElement(value, index)
                                     : builder_.CreateExtractValue(value, index),
                  offset + part.offset);
            ++index;
        }
    }

    llvm::AllocaInst& variable_;
    const llvm::DataLayout& layout_;
    llvm::IRBuilder<> builder_;
    std::uint64_t bytes_;
    std::map<std::uint64_t, Slot> slots_;
    std::vector<std::pair<llvm::Instruction*, std::uint64_t>> accesses_;
    std::vector<llvm::Instruction*> declarations_;
    /// The variable and the pointers derived from it, each before its users.
    std::vector<llvm::Instruction*> addresses_;
};

/// The value that an instruction is known to have now that arguments and members are known; null if there is
/// none.
llvm::Value* known_value(llvm::Instruction& instruction) {
    if (auto* extraction = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
        auto* insertion = llvm::dyn_cast<llvm::InsertValueInst>(extraction->getAggregateOperand());
        while (insertion != nullptr && insertion->getIndices().front() != extraction->getIndices().front()) {
            insertion = llvm::dyn_cast<llvm::InsertValueInst>(insertion->getAggregateOperand());
        }
        const bool is_found = insertion != nullptr && insertion->getIndices() == extraction->getIndices();
        return is_found ? insertion->getInsertedValueOperand() : nullptr;
    }
    if (llvm::isa<llvm::BinaryOperator, llvm::CastInst>(instruction) &&
        llvm::all_of(instruction.operands(), llvm::IsaPred<llvm::ConstantInt>)) {
        // A division by zero folds to poison rather than to a constant, so it is kept.
        return llvm::dyn_cast_or_null<llvm::ConstantInt>(
            llvm::ConstantFoldInstruction(&instruction, instruction.getDataLayout()));
    }
    return nullptr;
}

void propagate_known_values(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
        if (llvm::Value* value = known_value(instruction)) {
            instruction.replaceAllUsesWith(value);
            instruction.eraseFromParent();
        }
    }
    // An aggregate that nothing reads any more would still let the addresses in it escape.
    const auto insertions = instructions_of_kind<llvm::InsertValueInst>(function);
    for (llvm::InsertValueInst* insertion : llvm::reverse(insertions)) {
        if (insertion->use_empty()) {
            insertion->eraseFromParent();
        }
    }
}

/// Most variables are arguments that are written once. They need no poison store, which keeps mem2reg fast.
bool is_written_once_before_use(const llvm::AllocaInst& variable, const llvm::DominatorTree& dominators) {
    constexpr auto is_store = llvm::IsaPred<llvm::StoreInst>;
    if (llvm::count_if(variable.users(), is_store) != 1) {
        return false;
    }
    const llvm::User* store = *llvm::find_if(variable.users(), is_store);
    return llvm::all_of(variable.users(), [&](const llvm::User* user) {
        return user == store || is_declaration(user) ||
               dominators.dominates(store, llvm::cast<llvm::Instruction>(user));
    });
}

bool can_promote(const llvm::AllocaInst* variable) {
    return !variable->isArrayAllocation() && llvm::isAllocaPromotable(variable) &&
           llvm::none_of(variable->users(), [&](const llvm::User* user) {
               return outlives(*llvm::cast<llvm::Instruction>(user), *variable);
           });
}

/// Stores an unwritten value at the function's start, and at each declaration in a loop.
void make_unwritten(llvm::AllocaInst& variable) {
    std::vector<llvm::Instruction*> places{variable.getNextNode()};
    for (llvm::User* user : variable.users()) {
        if (is_declaration(user)) {
            places.push_back(llvm::cast<llvm::Instruction>(user));
        }
    }
    for (llvm::Instruction* place : places) {
        llvm::IRBuilder<> builder(place);
        llvm::Value* poison = llvm::PoisonValue::get(variable.getAllocatedType());
        builder.CreateStore(builder.CreateFreeze(poison, variable.getName()), &variable);
    }
}

} // namespace

bool split_variables(llvm::Function& function) {
    bool changed = false;
    for (llvm::AllocaInst* variable : instructions_of_kind<llvm::AllocaInst>(function)) {
        VariableSplit split(*variable);
        if (split.is_possible()) {
            split.apply();
            changed = true;
        }
    }
    return changed;
}

bool promote_variables(llvm::Function& function) {
    std::vector<llvm::AllocaInst*> variables = instructions_of_kind<llvm::AllocaInst>(function);
    std::erase_if(variables, [](const llvm::AllocaInst* variable) { return !can_promote(variable); });
    if (variables.empty()) {
        return false;
    }
    for (llvm::AllocaInst* variable : variables) {
        note_assignments(*variable);
    }
    llvm::DominatorTree dominators(function);
    std::vector<llvm::AllocaInst*> doubtful = variables;
    std::erase_if(doubtful, [&](const llvm::AllocaInst* variable) {
        return variable->use_empty() || is_written_once_before_use(*variable, dominators);
    });
    for (llvm::AllocaInst* variable : doubtful) {
        make_unwritten(*variable);
    }
    llvm::PromoteMemToReg(variables, dominators);
    propagate_known_values(function);
    return true;
}

} // namespace stagesim::isa::flattening
