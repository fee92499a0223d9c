#include "isa/frontends/clang/flattening/layout.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace stagesim::isa::flattening {

std::vector<TypePart> parts_of(llvm::Type* type, const llvm::DataLayout& layout) {
    std::vector<TypePart> parts;
    if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
        const llvm::StructLayout* members = layout.getStructLayout(record);
        for (unsigned index = 0; index < record->getNumElements(); ++index) {
            parts.push_back({record->getElementType(index), members->getElementOffset(index)});
        }
    } else if (type->isArrayTy() || type->isVectorTy()) {
        llvm::Type* element = type->getContainedType(0);
        const std::uint64_t stride = layout.getTypeAllocSize(element);
        const std::uint64_t count = type->isArrayTy()
                                        ? type->getArrayNumElements()
                                        : llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
        for (std::uint64_t index = 0; index < count; ++index) {
            parts.push_back({element, index * stride});
        }
    }
    return parts;
}

std::vector<TypePart> scalars_of(llvm::Type* type, const llvm::DataLayout& layout) {
    if (!type->isAggregateType() && !type->isVectorTy()) {
        return {{type, 0}};
    }
    std::vector<TypePart> scalars;
    for (const TypePart& part : parts_of(type, layout)) {
        for (const TypePart& scalar : scalars_of(part.type, layout)) {
            scalars.push_back({scalar.type, part.offset + scalar.offset});
        }
    }
    return scalars;
}

llvm::Type* pointee_type(const llvm::Value* pointer) {
    while (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(pointer)) {
        pointer = cast->getPointerOperand();
    }
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(pointer)) {
        return variable->getAllocatedType();
    }
    if (const auto* element = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
        return element->getResultElementType();
    }
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer)) {
        return global->getValueType();
    }
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(pointer);
    return parameter == nullptr ? nullptr : parameter->getParamByValType();
}

} // namespace stagesim::isa::flattening
