#include "isa/frontends/clang/flattening/layout.hpp"
#include "isa/frontends/clang/flattening/steps.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

// A struct is copied field by field. A register is either initialised or not, so a wider piece that included
// padding or an uninitialised neighbour would taint the fields that were written.
namespace stagesim::isa::flattening {
namespace {

constexpr std::uint64_t widest_access = 16;
constexpr std::uint64_t untyped_piece = 4;
constexpr std::uint64_t pair_bytes = 4;
/// A copy of more bytes than this becomes a loop.
constexpr std::uint64_t longest_straight_copy = 256;

/// LLVM's type for a union is one of its members, whose padding may be another's data.
bool contains_union(const llvm::Type* type) {
    const auto* record = llvm::dyn_cast<llvm::StructType>(type);
    return (record != nullptr && record->hasName() && record->getName().starts_with("union.")) ||
           llvm::any_of(type->subtypes(), contains_union);
}

/// CUDA's pairs of 16-bit floats have copy constructors, so nvcc copies a struct of them member by member.
bool contains_pair(const llvm::Type* type) {
    const auto* record = llvm::dyn_cast<llvm::StructType>(type);
    const llvm::StringRef name = record != nullptr && record->hasName() ? record->getName() : "";
    return name == "struct.__half2" || name == "struct.__nv_bfloat162" ||
           llvm::any_of(type->subtypes(), contains_pair);
}

class CopyExpansion {
public:
    explicit CopyExpansion(llvm::MemIntrinsic& call)
        : call_(call), transfer_(llvm::dyn_cast<llvm::MemTransferInst>(&call)), layout_(call.getDataLayout()),
          builder_(&call), alignment_(call.getDestAlign().valueOrOne()) {
        if (transfer_ != nullptr) {
            alignment_ = std::min(alignment_, transfer_->getSourceAlign().valueOrOne());
        }
        if (const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength())) {
            length_ = length->getZExtValue();
            element_ = repeated_element(call.getRawDest());
            llvm::Type* source = transfer_ == nullptr ? nullptr : repeated_element(transfer_->getRawSource());
            if (element_ == nullptr || (source != nullptr && size(source) > size(element_))) {
                element_ = source;
            }
            if (is_typed() && transfer_ != nullptr && contains_pair(element_) && !contains_union(element_)) {
                alignment_ = std::min(alignment_, llvm::Align(pair_bytes));
            }
        }
    }

    bool is_typed() const { return element_ != nullptr; }

    void expand() {
        if (!length_ || *length_ > longest_straight_copy) {
            expand_as_loop();
        } else {
            expand_straight();
        }
        call_.eraseFromParent();
    }

private:
    std::uint64_t size(llvm::Type* type) const { return layout_.getTypeAllocSize(type); }

    /// The type at the pointer of which the copy covers a whole number of elements; null if there is none.
    llvm::Type* repeated_element(const llvm::Value* pointer) const {
        llvm::Type* type = pointee_type(pointer);
        while (type != nullptr && type->getNumContainedTypes() > 0 &&
               (type->isArrayTy() || size(type) > *length_)) {
            type = type->getContainedType(0);
        }
        return type != nullptr && size(type) > 0 && *length_ % size(type) == 0 ? type : nullptr;
    }

    /// The scalars of one element, or of the whole copy if its type is unknown.
    std::vector<TypePart> element_scalars() {
        const std::uint64_t bytes = is_typed() ? size(element_) : *length_;
        std::vector<TypePart> fields = is_typed() ? scalars_of(element_, layout_) : std::vector<TypePart>();
        if (is_typed() && transfer_ != nullptr && !contains_union(element_)) {
            return fields;
        }
        std::vector<TypePart> scalars;
        std::uint64_t offset = 0;
        fields.push_back({nullptr, bytes});
        for (const TypePart& field : fields) {
            while (offset < field.offset) {
                const std::uint64_t aligned = llvm::commonAlignment(alignment_, offset).value();
                const std::uint64_t piece =
                    std::bit_floor(std::min({aligned, untyped_piece, field.offset - offset}));
                scalars.push_back({builder_.getIntNTy(8 * piece), offset});
                offset += piece;
            }
            if (field.type != nullptr) {
                scalars.push_back(field);
                offset += size(field.type);
            }
        }
        return scalars;
    }

    /// Where a struct is aligned more than its members need, LLVM's type has arrays of bytes for the padding.
    bool is_padding(std::uint64_t offset) const {
        // The metadata lists each member as three operands: offset, size and type.
        const llvm::MDNode* members = call_.getMetadata(llvm::LLVMContext::MD_tbaa_struct);
        const auto number = [&](unsigned index) {
            return llvm::mdconst::extract<llvm::ConstantInt>(members->getOperand(index))->getZExtValue();
        };
        for (unsigned index = 0; members != nullptr && index < members->getNumOperands(); index += 3) {
            if (offset >= number(index) && offset < number(index) + number(index + 1)) {
                return false;
            }
        }
        return members != nullptr;
    }

    /// Joins scalars into vectors where the alignment allows one access, as it does for CUDA's float4.
    std::vector<TypePart> join(llvm::ArrayRef<TypePart> scalars) const {
        std::vector<TypePart> pieces;
        while (!scalars.empty()) {
            const TypePart first = scalars.front();
            const std::uint64_t bytes = size(first.type);
            const std::uint64_t room =
                std::min(widest_access, llvm::commonAlignment(alignment_, first.offset).value());
            const auto continues = [&](std::size_t index) {
                const TypePart& next = scalars[index];
                return (next.type->isIntegerTy() || next.type->isFloatingPointTy()) &&
                       size(next.type) == bytes && next.offset == first.offset + index * bytes &&
                       (index + 1) * bytes <= room;
            };
            std::size_t count = 0;
            while (count < scalars.size() && continues(count)) {
                ++count;
            }
            // Three components are one access, as a float3 is.
            count = count == 3 ? count : std::bit_floor(std::max<std::size_t>(count, 1));
            pieces.push_back(
                {count == 1 ? first.type : llvm::FixedVectorType::get(first.type, count), first.offset});
            scalars = scalars.drop_front(count);
        }
        return pieces;
    }

    llvm::Value* fill_value(llvm::Type* type) {
        const unsigned bits = layout_.getTypeSizeInBits(type->getScalarType());
        llvm::Value* byte =
            builder_.CreateZExt(llvm::cast<llvm::MemSetInst>(call_).getValue(), builder_.getIntNTy(bits));
        llvm::Value* scalar = builder_.CreateMul(byte, builder_.getInt(llvm::APInt::getSplat(bits, {8, 1})));
        if (!type->getScalarType()->isTargetExtTy()) {
            scalar = builder_.CreateBitOrPointerCast(scalar, type->getScalarType());
        }
        const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
        return vector == nullptr ? scalar : builder_.CreateVectorSplat(vector->getNumElements(), scalar);
    }

    /// Clang keeps the values of `int a[] = {1, 2}` in a hidden constant. Use them directly instead of
    /// loading it.
    llvm::Constant* initializer_value(const TypePart& piece) const {
        auto* global = llvm::dyn_cast<llvm::GlobalVariable>(transfer_->getSource());
        if (global == nullptr || !global->getName().starts_with("__const.")) {
            return nullptr;
        }
        return llvm::ConstantFoldLoadFromConst(global->getInitializer(), piece.type, {64, piece.offset},
                                               layout_);
    }

    llvm::Value* read(const TypePart& piece) {
        if (transfer_ == nullptr) {
            return fill_value(piece.type);
        }
        if (llvm::Constant* value = initializer_value(piece)) {
            return value;
        }
        return builder_.CreateAlignedLoad(
            piece.type, at_offset(builder_, transfer_->getRawSource(), piece.offset),
            llvm::commonAlignment(alignment_, piece.offset), call_.isVolatile());
    }

    void expand_straight() {
        const std::vector<TypePart> element = element_scalars();
        std::vector<TypePart> scalars;
        for (std::uint64_t start = 0; start < *length_; start += is_typed() ? size(element_) : *length_) {
            for (const TypePart& scalar : element) {
                if (size(scalar.type) > 1 || !is_padding(start + scalar.offset)) {
                    scalars.push_back({scalar.type, start + scalar.offset});
                }
            }
        }
        // Reading everything first is right for ranges that overlap, too.
        const std::vector<TypePart> pieces = join(scalars);
        const auto values = llvm::map_to_vector(pieces, [&](const TypePart& piece) { return read(piece); });
        for (const auto& [piece, value] : llvm::zip(pieces, values)) {
            builder_.CreateAlignedStore(value, at_offset(builder_, call_.getRawDest(), piece.offset),
                                        llvm::commonAlignment(alignment_, piece.offset), call_.isVolatile());
        }
    }

    std::uint64_t narrowest_scalar(llvm::Type* type) const {
        std::uint64_t bytes =
            type->getNumContainedTypes() == 0 ? std::max<std::uint64_t>(size(type), 1) : sizeof(double);
        for (llvm::Type* part : type->subtypes()) {
            bytes = std::min(bytes, narrowest_scalar(part));
        }
        return bytes;
    }

    void expand_as_loop() {
        const std::uint64_t widest = is_typed() ? narrowest_scalar(element_) : untyped_piece;
        const llvm::Align step =
            llvm::commonAlignment(std::min(alignment_, llvm::Align(widest)), length_.value_or(1));
        llvm::Type* type = builder_.getIntNTy(8 * step.value());
        llvm::Value* count = length_ ? builder_.getInt64(*length_ / step.value())
                                     : builder_.CreateZExt(call_.getLength(), builder_.getInt64Ty());
        llvm::Instruction* place =
            llvm::SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(count), &call_, false);
        auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(count, place);
        builder_.SetInsertPoint(body);
        builder_.SetCurrentDebugLocation(call_.getDebugLoc());
        if (llvm::isa<llvm::MemMoveInst>(call_)) {
            llvm::Value* source = builder_.CreatePtrToInt(transfer_->getRawSource(), count->getType());
            llvm::Value* destination = builder_.CreatePtrToInt(call_.getRawDest(), count->getType());
            llvm::Value* from_end = builder_.CreateAdd(count, builder_.CreateNot(index));
            index = builder_.CreateSelect(builder_.CreateICmpULT(source, destination), from_end, index);
        }
        llvm::Value* value =
            transfer_ == nullptr
                ? fill_value(type)
                : builder_.CreateAlignedLoad(type, builder_.CreateGEP(type, transfer_->getRawSource(), index),
                                             step, call_.isVolatile());
        builder_.CreateAlignedStore(value, builder_.CreateGEP(type, call_.getRawDest(), index), step,
                                    call_.isVolatile());
    }

    llvm::MemIntrinsic& call_;
    /// Null for a memset.
    llvm::MemTransferInst* transfer_;
    const llvm::DataLayout& layout_;
    llvm::IRBuilder<> builder_;
    llvm::Align alignment_;
    std::optional<std::uint64_t> length_;
    llvm::Type* element_ = nullptr;
};

} // namespace

bool expand_copies(llvm::Function& function, UntypedCopies untyped) {
    bool changed = false;
    for (llvm::MemIntrinsic* call : instructions_of_kind<llvm::MemIntrinsic>(function)) {
        CopyExpansion expansion(*call);
        if (expansion.is_typed() || untyped == UntypedCopies::expand) {
            expansion.expand();
            changed = true;
        }
    }
    return changed;
}

} // namespace stagesim::isa::flattening
