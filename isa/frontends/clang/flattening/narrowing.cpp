#include "isa/frontends/clang/flattening/bounds.hpp"
#include "isa/frontends/clang/flattening/steps.hpp"

#include <llvm/ADT/SmallBitVector.h>

namespace stagesim::isa::flattening {
namespace {

unsigned width_of(const llvm::Value* vector) {
    return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

/// Neighbouring components that one access can cover.
struct ComponentRun {
    unsigned first = 0;
    unsigned count = 0;
    llvm::Type* type = nullptr;
    llvm::Value* pointer = nullptr;
    llvm::Align alignment;
};

std::vector<ComponentRun> runs_of(const llvm::SmallBitVector& named, llvm::LoadInst& whole,
                                  llvm::IRBuilder<>& builder) {
    std::vector<ComponentRun> runs;
    for (const unsigned component : named.set_bits()) {
        if (runs.empty() || runs.back().first + runs.back().count != component) {
            runs.push_back({.first = component});
        }
        ++runs.back().count;
    }
    llvm::Type* scalar = whole.getType()->getScalarType();
    for (ComponentRun& run : runs) {
        const std::uint64_t offset = run.first * whole.getDataLayout().getTypeAllocSize(scalar);
        run.type = llvm::FixedVectorType::get(scalar, run.count);
        run.pointer = at_offset(builder, whole.getPointerOperand(), offset);
        run.alignment = llvm::commonAlignment(whole.getAlign(), offset);
    }
    return runs;
}

/// The address and alignment of the component that an index names at run time.
std::pair<llvm::Value*, llvm::Align> indexed_component(llvm::LoadInst& whole, llvm::Value* index,
                                                       llvm::IRBuilder<>& builder) {
    llvm::Type* scalar = whole.getType()->getScalarType();
    return {builder.CreateGEP(scalar, whole.getPointerOperand(), index),
            llvm::commonAlignment(whole.getAlign(), whole.getDataLayout().getTypeAllocSize(scalar))};
}

/// Returns `value` as a load if it was read from the store's own address and has no other use.
llvm::LoadInst* old_value_of(const llvm::StoreInst& store, llvm::Value* value) {
    auto* load = llvm::dyn_cast_or_null<llvm::LoadInst>(value);
    const bool is_same_vector = load != nullptr && load->getPointerOperand() == store.getPointerOperand() &&
                                load->getType() == store.getValueOperand()->getType();
    return is_same_vector && !load->hasNUsesOrMore(2) ? load : nullptr;
}

bool store_shuffled_components(llvm::StoreInst& store, llvm::ShuffleVectorInst& merged, llvm::LoadInst& old) {
    const int width = static_cast<int>(width_of(&old));
    llvm::SmallBitVector named(width);
    std::vector<int> sources;
    for (int component = 0; component < width; ++component) {
        const int source = merged.getMaskValue(component);
        if (source < width && source != component) {
            return false;
        }
        named[component] = source >= width;
        sources.push_back(source - width);
    }
    llvm::IRBuilder<> builder(&store);
    for (const ComponentRun& run : runs_of(named, old, builder)) {
        llvm::Value* part = builder.CreateShuffleVector(merged.getOperand(1),
                                                        llvm::ArrayRef(sources).slice(run.first, run.count));
        mark_as_part_of(*builder.CreateAlignedStore(part, run.pointer, run.alignment, store.isVolatile()),
                        old);
    }
    return named.any();
}

void store_one_component(llvm::StoreInst& store, llvm::InsertElementInst& merged, llvm::LoadInst& old) {
    llvm::IRBuilder<> builder(&store);
    auto [pointer, alignment] = indexed_component(old, merged.getOperand(2), builder);
    if (const auto* index = llvm::dyn_cast<llvm::ConstantInt>(merged.getOperand(2))) {
        alignment = llvm::commonAlignment(old.getAlign(), index->getZExtValue() * alignment.value());
    }
    mark_as_part_of(*builder.CreateAlignedStore(merged.getOperand(1), pointer, alignment, store.isVolatile()),
                    old);
}

void narrow_store(llvm::StoreInst& store) {
    auto* merged = llvm::dyn_cast<llvm::Instruction>(store.getValueOperand());
    if (!llvm::isa_and_nonnull<llvm::InsertElementInst, llvm::ShuffleVectorInst>(merged) ||
        !merged->hasOneUse()) {
        return;
    }
    llvm::LoadInst* old = old_value_of(store, merged->getOperand(0));
    if (old == nullptr) {
        // Clang loads the vector even for `v.wzyx = u`, which replaces all of it.
        llvm::LoadInst* unused = old_value_of(store, merged->getPrevNode());
        if (unused != nullptr && unused->use_empty()) {
            unused->eraseFromParent();
        }
        return;
    }
    if (auto* insertion = llvm::dyn_cast<llvm::InsertElementInst>(merged)) {
        store_one_component(store, *insertion, *old);
    } else if (!store_shuffled_components(store, llvm::cast<llvm::ShuffleVectorInst>(*merged), *old)) {
        return;
    }
    store.eraseFromParent();
    merged->eraseFromParent();
    old->eraseFromParent();
}

llvm::SmallBitVector components_read(const llvm::LoadInst& load) {
    const unsigned width = width_of(&load);
    llvm::SmallBitVector named(width);
    for (const llvm::Use& use : load.uses()) {
        const auto* extraction = llvm::dyn_cast<llvm::ExtractElementInst>(use.getUser());
        const auto* index = extraction == nullptr
                                ? nullptr
                                : llvm::dyn_cast<llvm::ConstantInt>(extraction->getIndexOperand());
        if (index != nullptr && index->getValue().ult(width)) {
            named.set(index->getZExtValue());
        } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(use.getUser())) {
            for (const int source : shuffle->getShuffleMask()) {
                if (source >= 0 && source / width == use.getOperandNo()) {
                    named.set(source % width);
                }
            }
        } else {
            named.set();
        }
    }
    return named;
}

void narrow_load(llvm::LoadInst& load) {
    const llvm::SmallBitVector named = components_read(load);
    if (named.none()) {
        return;
    }
    if (named.all()) {
        auto* extraction = llvm::dyn_cast<llvm::ExtractElementInst>(load.user_back());
        if (extraction != nullptr && load.hasOneUse()) {
            llvm::IRBuilder<> builder(extraction);
            const auto [pointer, alignment] = indexed_component(load, extraction->getIndexOperand(), builder);
            llvm::LoadInst* component =
                builder.CreateAlignedLoad(extraction->getType(), pointer, alignment, load.isVolatile());
            mark_as_part_of(*component, load);
            extraction->replaceAllUsesWith(component);
            extraction->eraseFromParent();
            load.eraseFromParent();
        }
        return;
    }
    llvm::IRBuilder<> builder(&load);
    llvm::Value* vector = llvm::PoisonValue::get(load.getType());
    for (const ComponentRun& run : runs_of(named, load, builder)) {
        llvm::LoadInst* part =
            builder.CreateAlignedLoad(run.type, run.pointer, run.alignment, load.isVolatile());
        mark_as_part_of(*part, load);
        for (unsigned index = 0; index < run.count; ++index) {
            vector = builder.CreateInsertElement(vector, builder.CreateExtractElement(part, index),
                                                 run.first + index);
        }
    }
    load.replaceAllUsesWith(vector);
    load.eraseFromParent();
}

} // namespace

void narrow_vector_accesses(llvm::Function& function) {
    for (llvm::StoreInst* store : instructions_of_kind<llvm::StoreInst>(function)) {
        narrow_store(*store);
    }
    for (llvm::LoadInst* load : instructions_of_kind<llvm::LoadInst>(function)) {
        if (load->getType()->isVectorTy()) {
            narrow_load(*load);
        }
    }
}

} // namespace stagesim::isa::flattening
