#include "isa/frontends/clang/flattening/bounds.hpp"

#include "isa/frontends/clang/compiler/aligned_structs.hpp"
#include "isa/frontends/clang/flattening/layout.hpp"
#include "isa/frontends/clang/flattening/steps.hpp"

#include <climits>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <utility>

// Clang makes one `getelementptr` for each subscript, member and sum of the source. Walking them from an
// access back to its variable shows which parts of the variable the source named.
namespace stagesim::isa::flattening {
namespace {

constexpr llvm::StringLiteral whole_vector_kind = "stagesim.vector";
/// On a phi of pointers: the next phi is the start of a bound with this kind, size and element size.
constexpr llvm::StringLiteral chosen_bound_kind = "stagesim.bound";

void set_numbers(llvm::Instruction& instruction, llvm::StringRef kind,
                 llvm::ArrayRef<std::uint64_t> numbers) {
    llvm::LLVMContext& context = instruction.getContext();
    std::vector<llvm::Metadata*> operands;
    for (const std::uint64_t number : numbers) {
        operands.push_back(
            llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), number)));
    }
    instruction.setMetadata(kind, llvm::MDNode::get(context, operands));
}

std::uint64_t number_at(const llvm::MDNode& numbers, unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(numbers.getOperand(index))->getZExtValue();
}

/// Inline PTX takes its addresses as integers.
const llvm::Value* without_casts(const llvm::Value* value) {
    while (llvm::isa<llvm::AddrSpaceCastOperator, llvm::PtrToIntOperator, llvm::TruncInst, llvm::ZExtInst>(
        value)) {
        value = llvm::cast<llvm::User>(value)->getOperand(0);
    }
    return value;
}

bool is_zero(const llvm::Value* index) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(index);
    return number != nullptr && number->isZero();
}

/// The value with which a pointer enters the loop that advances it; null if it has several origins.
const llvm::Value* initial_value(const llvm::PHINode& pointer) {
    const llvm::Value* initial = nullptr;
    for (const llvm::Value* incoming : pointer.incoming_values()) {
        const llvm::Value* base = without_casts(incoming);
        while (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(base)) {
            base = without_casts(step->getPointerOperand());
        }
        if (base != &pointer) {
            if (initial != nullptr) {
                return nullptr;
            }
            initial = incoming;
        }
    }
    return initial;
}

/// The struct from which the step's last index selects a member; null if it selects an element.
llvm::StructType* selected_struct(const llvm::GEPOperator& step) {
    llvm::StructType* record = nullptr;
    for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index) {
        record = index.getStructTypeOrNull();
    }
    return record;
}

bool is_union(const llvm::Type* type) {
    const auto* record = llvm::dyn_cast_or_null<llvm::StructType>(type);
    return record != nullptr && record->hasName() && record->getName().starts_with("union.");
}

class BoundWalk {
public:
    explicit BoundWalk(const llvm::Instruction& user) : user_(user), layout_(user.getDataLayout()) {}

    std::vector<SourceBound> walk(const llvm::Value* pointer) {
        llvm::SmallPtrSet<const llvm::Value*, 4> passed;
        while (pointer != nullptr) {
            pointer = without_casts(pointer);
            if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
                pass(*step);
                pointer = step->getPointerOperand();
                continue;
            }
            const auto* choice = llvm::dyn_cast<llvm::PHINode>(pointer);
            if (choice == nullptr || !passed.insert(choice).second) {
                break;
            }
            note_choice(*choice);
            pointer = initial_value(*choice);
            is_subscripted_ = false;
            distance_.reset();
        }
        std::erase_if(bounds_, [&](const SourceBound& each) { return is_sure_to_hold(each); });
        return std::move(bounds_);
    }

private:
    std::uint64_t size(llvm::Type* type) const { return layout_.getTypeAllocSize(type); }

    std::optional<std::int64_t> constant_offset(const llvm::GEPOperator& step) const {
        llvm::APInt offset(layout_.getIndexTypeSizeInBits(step.getType()), 0);
        return step.accumulateConstantOffset(layout_, offset) ? std::optional(offset.getSExtValue())
                                                              : std::nullopt;
    }

    void add_array(Bound::Kind kind, const llvm::Value& start, llvm::Type* array) {
        if (size(array) != 0) {
            const auto element_bytes = static_cast<std::uint32_t>(size(array->getArrayElementType()));
            bounds_.push_back({{kind, {}, size(array), element_bytes}, &start, distance_});
        }
    }

    void add_vector(const llvm::GEPOperator& component, std::uint64_t bytes, std::uint64_t alignment) {
        const Bound bound{.kind = Bound::Kind::vector,
                          .bytes = bytes,
                          .element_bytes = static_cast<std::uint32_t>(accessed_bytes_of_scalar()),
                          .alignment = static_cast<std::uint32_t>(alignment)};
        bounds_.push_back({bound, component.getPointerOperand(), distance_});
    }

    llvm::Type* accessed_type() const {
        if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&user_)) {
            return store->getValueOperand()->getType();
        }
        return llvm::isa<llvm::LoadInst>(user_) ? user_.getType() : nullptr;
    }

    std::uint64_t accessed_bytes_of_scalar() const { return size(accessed_type()->getScalarType()); }

    void pass(const llvm::GEPOperator& step) {
        llvm::StructType* record = selected_struct(step);
        if (step.getResultElementType()->isArrayTy()) {
            note_array(step, record);
        }
        const std::optional<std::int64_t> offset = constant_offset(step);
        distance_ = distance_ && offset ? std::optional(*distance_ + *offset) : std::nullopt;
        if (std::exchange(is_first_step_, false)) {
            note_vector(step);
        } else if (record != nullptr && offset) {
            // A packed struct lowers the alignment of the vectors in it.
            std::erase_if(bounds_, [&](const SourceBound& each) {
                return (*offset | size(record)) % each.bound.alignment != 0;
            });
        }
        if (record != nullptr) {
            note_aligned_struct(step, *record);
            selected_.push_back(record);
        }
        if (step.getSourceElementType()->isIntegerTy(CHAR_BIT) && offset.value_or(0) < 0) {
            bytes_back_ += static_cast<std::uint64_t>(-*offset);
        }
        note_member_of_union(step);
        is_subscripted_ = is_subscripted_ && stays_within_base(step, offset);
    }

    void note_array(const llvm::GEPOperator& step, llvm::StructType* record) {
        llvm::Type* array = step.getResultElementType();
        const llvm::Value* index = step.getOperand(step.getNumOperands() - 1);
        if (record == nullptr) {
            // `tile[0][i]` is the usual way to run through a whole array.
            if (is_subscripted_ && !is_zero(index)) {
                add_array(Bound::Kind::row, step, array);
            }
            return;
        }
        const std::uint64_t member = llvm::cast<llvm::ConstantInt>(index)->getZExtValue();
        // Such a member stands for an array of any length.
        const bool is_open = array->getArrayNumElements() <= (member == record->getNumElements() - 1 ? 1 : 0);
        if (is_open || returns_to_container(*record, member)) {
            is_subscripted_ = false;
        } else if (size(array) != size(record)) {
            add_array(Bound::Kind::member, step, array);
            is_subscripted_ = true;
        } else if (is_subscripted_) {
            // A struct that only wraps an array, as std::array does, serves as a row.
            add_array(Bound::Kind::row, step, array);
        }
    }

    /// Whether the source went from a pointer to this member back to a struct around it, as `container_of`
    /// does.
    bool returns_to_container(llvm::StructType& record, unsigned member) const {
        llvm::Type* array = record.getElementType(member);
        const auto is_container = [&](llvm::StructType* later) {
            return later == &record || (bytes_back_ != 0 && size(later) > size(array));
        };
        // In an array of bytes, a step back by bytes may be a plain index.
        const bool reaches_start = bytes_back_ != 0 && size(array->getArrayElementType()) > 1 &&
                                   bytes_back_ == layout_.getStructLayout(&record)->getElementOffset(member);
        return reaches_start || llvm::any_of(selected_, is_container);
    }

    void note_choice(const llvm::PHINode& choice) {
        const llvm::MDNode* numbers = choice.getMetadata(chosen_bound_kind);
        if (numbers != nullptr && is_subscripted_ &&
            (accessed_type() != nullptr || llvm::isa<llvm::PHINode>(user_))) {
            const Bound bound{.kind = static_cast<Bound::Kind>(number_at(*numbers, 0)),
                              .bytes = number_at(*numbers, 1),
                              .element_bytes = static_cast<std::uint32_t>(number_at(*numbers, 2))};
            bounds_.push_back({bound, choice.getNextNode()});
        }
    }

    /// A union's member has no step of its own, so it shows only in the subscript that follows.
    void note_member_of_union(const llvm::GEPOperator& step) {
        llvm::Type* array = step.getSourceElementType();
        if (is_subscripted_ && array->isArrayTy() && array->getArrayNumElements() > 1 &&
            step.getNumIndices() == 2 && is_union(pointee_type(step.getPointerOperand()))) {
            add_array(Bound::Kind::member, *step.getPointerOperand(), array);
        }
    }

    void note_vector(const llvm::GEPOperator& component) {
        if (const llvm::MDNode* whole = user_.getMetadata(whole_vector_kind)) {
            add_vector(component, number_at(*whole, 0), number_at(*whole, 1));
        } else {
            is_of_declared_type_ = accessed_type() == component.getResultElementType();
        }
    }

    void note_aligned_struct(const llvm::GEPOperator& step, llvm::StructType& record) {
        if (!is_of_declared_type_ || !is_subscripted_) {
            return;
        }
        const std::uint64_t alignment = std::min<std::uint64_t>(
            compiler::declared_alignment(*user_.getModule(), record), widest_alignment);
        if (alignment > llvm::getLoadStoreAlignment(const_cast<llvm::Instruction*>(&user_)).value()) {
            add_vector(step, size(&record), alignment);
        }
    }

    /// Whether the step selects a part of what its base names, where pointer arithmetic would leave it.
    bool stays_within_base(const llvm::GEPOperator& step, std::optional<std::int64_t> offset) const {
        llvm::Type* named = pointee_type(step.getPointerOperand());
        if (named == nullptr) {
            return false;
        }
        // The steps without `inbounds` are the importer's own, for pieces of a copy or of a vector.
        if (!step.isInBounds()) {
            return offset ? static_cast<std::uint64_t>(*offset) < size(named) : named->isVectorTy();
        }
        const bool is_first_row = step.getNumIndices() == 1 && step.getSourceElementType()->isArrayTy();
        return is_zero(step.getOperand(1)) && !is_first_row &&
               size(step.getSourceElementType()) <= size(named);
    }

    bool is_sure_to_hold(const SourceBound& each) const {
        if (!each.distance || *each.distance < 0) {
            return false;
        }
        const auto distance = static_cast<std::uint64_t>(*each.distance);
        switch (each.bound.kind) {
        case Bound::Kind::row:
            return distance < each.bound.bytes;
        case Bound::Kind::member:
            return accessed_type() != nullptr &&
                   distance + layout_.getTypeStoreSize(accessed_type()) <= each.bound.bytes;
        case Bound::Kind::vector:
            break;
        }
        // An access to the first component has the vector's alignment itself.
        return distance == 0;
    }

    const llvm::Instruction& user_;
    const llvm::DataLayout& layout_;
    std::vector<SourceBound> bounds_;
    /// The access lies this far past the present step's address.
    std::optional<std::int64_t> distance_ = 0;
    /// Only subscripts and members lie between the present step and the access.
    bool is_subscripted_ = true;
    bool is_first_step_ = true;
    /// The access is a load or a store of a member or an element, without a cast.
    bool is_of_declared_type_ = false;
    /// Between the present step and the access: the structs whose members were selected, and how far a
    /// pointer to bytes was moved back.
    std::vector<llvm::StructType*> selected_;
    std::uint64_t bytes_back_ = 0;
};

/// An arm without such a bound gets its own address as the start, which it is sure to keep.
void join_bounds(llvm::PHINode& choice) {
    std::optional<Bound> common;
    std::vector<llvm::Value*> starts;
    for (llvm::Value* arm : choice.incoming_values()) {
        const std::vector<SourceBound> bounds = bounds_of(*arm, choice);
        starts.push_back(arm);
        if (!bounds.empty() && bounds.front().bound == common.value_or(bounds.front().bound)) {
            common = bounds.front().bound;
            starts.back() = const_cast<llvm::Value*>(bounds.front().start);
        }
    }
    if (!common) {
        return;
    }
    llvm::PHINode* start = llvm::PHINode::Create(choice.getType(), starts.size());
    start->insertAfter(&choice);
    for (const auto& [value, arm] : llvm::zip(starts, choice.blocks())) {
        llvm::IRBuilder<> builder(arm->getTerminator());
        start->addIncoming(builder.CreateAddrSpaceCast(value, choice.getType()), arm);
    }
    set_numbers(choice, chosen_bound_kind,
                {static_cast<std::uint64_t>(common->kind), common->bytes, common->element_bytes});
}

} // namespace

std::vector<SourceBound> bounds_of(const llvm::Value& pointer, const llvm::Instruction& user) {
    return BoundWalk(user).walk(&pointer);
}

void mark_as_part_of(llvm::Instruction& access, const llvm::LoadInst& whole) {
    const auto* step = llvm::dyn_cast<llvm::GEPOperator>(llvm::getLoadStorePointerOperand(&access));
    if (step == nullptr || step->getPointerOperand() != whole.getPointerOperand()) {
        return;
    }
    set_numbers(access, whole_vector_kind,
                {whole.getDataLayout().getTypeAllocSize(whole.getType()), whole.getAlign().value()});
}

void join_bounds_of_choices(llvm::Function& function) {
    for (llvm::PHINode* choice : instructions_of_kind<llvm::PHINode>(function)) {
        if (choice->getType()->isPointerTy() && initial_value(*choice) == nullptr) {
            join_bounds(*choice);
        }
    }
}

} // namespace stagesim::isa::flattening
