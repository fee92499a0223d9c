#include "isa/frontends/clang/translation/operations.hpp"

#include "isa/frontends/clang/flattening/layout.hpp"
#include "isa/frontends/clang/language/term.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace stagesim::isa::translation {
namespace {

using Llvm = llvm::Instruction;

std::optional<Opcode> direct_opcode(unsigned llvm_opcode) {
    static const std::map<unsigned, Opcode> opcodes{
        {Llvm::Add, Opcode::add},
        {Llvm::Sub, Opcode::subtract},
        {Llvm::Mul, Opcode::multiply},
        {Llvm::SDiv, Opcode::divide_signed},
        {Llvm::UDiv, Opcode::divide_unsigned},
        {Llvm::SRem, Opcode::remainder_signed},
        {Llvm::URem, Opcode::remainder_unsigned},
        {Llvm::And, Opcode::bit_and},
        {Llvm::Or, Opcode::bit_or},
        {Llvm::Xor, Opcode::bit_xor},
        {Llvm::Shl, Opcode::shift_left},
        {Llvm::AShr, Opcode::shift_right_signed},
        {Llvm::LShr, Opcode::shift_right_unsigned},
        {Llvm::FAdd, Opcode::float_add},
        {Llvm::FSub, Opcode::float_subtract},
        {Llvm::FMul, Opcode::float_multiply},
        {Llvm::FDiv, Opcode::float_divide},
        {Llvm::FRem, Opcode::fmod},
        {Llvm::FNeg, Opcode::float_negate},
        {Llvm::Select, Opcode::select},
        {Llvm::Trunc, Opcode::resize_unsigned},
        {Llvm::ZExt, Opcode::resize_unsigned},
        {Llvm::SExt, Opcode::resize_signed},
        {Llvm::FPTrunc, Opcode::resize_float},
        {Llvm::FPExt, Opcode::resize_float},
        {Llvm::SIToFP, Opcode::signed_to_float},
        {Llvm::UIToFP, Opcode::unsigned_to_float},
        {Llvm::FPToSI, Opcode::float_to_signed},
        {Llvm::FPToUI, Opcode::float_to_unsigned},
        {Llvm::IntToPtr, Opcode::to_pointer},
    };
    const auto found = opcodes.find(llvm_opcode);
    return found == opcodes.end() ? std::nullopt : std::optional(found->second);
}

language::Term comparison(llvm::CmpInst::Predicate predicate, const language::Term& a,
                          const language::Term& b) {
    using Compare = llvm::CmpInst;
    switch (Compare::isSigned(predicate) ? Compare::getUnsignedPredicate(predicate) : predicate) {
    case Compare::ICMP_EQ:
    case Compare::FCMP_OEQ:
        return a.equals(b);
    case Compare::ICMP_NE:
    case Compare::FCMP_UNE:
        return a.differs_from(b);
    case Compare::ICMP_ULT:
    case Compare::FCMP_OLT:
        return a < b;
    case Compare::ICMP_ULE:
    case Compare::FCMP_OLE:
        return a <= b;
    case Compare::ICMP_UGT:
    case Compare::FCMP_OGT:
        return a > b;
    case Compare::ICMP_UGE:
    case Compare::FCMP_OGE:
        return a >= b;
    case Compare::FCMP_UNO:
        return a.is_unordered_with(b);
    case Compare::FCMP_ONE: {
        const language::Term less = a < b;
        return less | (a > b);
    }
    default:
        return ~comparison(Compare::getInversePredicate(predicate), a, b);
    }
}

Value scalar_operation(Context& context, const llvm::Operator& operation, Type result,
                       language::Components operands) {
    Builder& builder = context.builder;
    if (const std::optional<Opcode> opcode = direct_opcode(operation.getOpcode())) {
        return language::compute(builder, *opcode, result, std::move(operands));
    }
    if (const auto* compare = llvm::dyn_cast<llvm::CmpInst>(&operation)) {
        const bool is_signed = compare->isSigned();
        return comparison(compare->getPredicate(), {builder, operands[0], is_signed},
                          {builder, operands[1], is_signed})
            .value();
    }
    if (operation.getOpcode() == Llvm::PtrToInt) {
        return language::Term(builder, operands[0], false).bits().convert(result).value();
    }
    throw Error(
        fmt::format("LLVM's instruction {} is not supported", Llvm::getOpcodeName(operation.getOpcode())));
}

language::Components componentwise_operation(Context& context, const llvm::Operator& operation) {
    std::vector<language::Components> operands;
    for (const llvm::Value* operand : operation.operand_values()) {
        operands.push_back(context.components(operand));
    }
    language::Components results;
    for (const Type type : context.types(operation.getType())) {
        language::Components scalars;
        for (const language::Components& operand : operands) {
            scalars.push_back(operand[operand.size() == 1 ? 0 : results.size()]);
        }
        results.push_back(scalar_operation(context, operation, type, std::move(scalars)));
    }
    return results;
}

Value element_pointer(Context& context, const llvm::GEPOperator& element) {
    Value address = context.scalar(element.getPointerOperand());
    const auto advance = [&](Value index, std::int64_t stride) {
        if (!index.is_immediate() || index.bits != 0) {
            address = language::compute(context.builder, Opcode::element_address, Type::pointer,
                                        {address, index, Value::i64(stride)});
        }
    };
    for (auto step = llvm::gep_type_begin(element); step != llvm::gep_type_end(element); ++step) {
        const Value index = context.scalar(step.getOperand());
        if (llvm::StructType* record = step.getStructTypeOrNull()) {
            advance(Value::i64(context.layout.getStructLayout(record)->getElementOffset(index.bits)), 1);
        } else {
            advance(index, step.getSequentialElementStride(context.layout));
        }
    }
    return address;
}

/// How many scalars of an aggregate come before the member that the indices lead to.
std::size_t first_scalar_of_member(const Context& context, llvm::Type* type,
                                   llvm::ArrayRef<unsigned> indices) {
    std::size_t first = 0;
    for (const unsigned index : indices) {
        const std::vector<flattening::TypePart> parts = flattening::parts_of(type, context.layout);
        for (const flattening::TypePart& earlier : llvm::ArrayRef(parts).take_front(index)) {
            first += flattening::scalars_of(earlier.type, context.layout).size();
        }
        type = parts[index].type;
    }
    return first;
}

language::Components extract_member(Context& context, const llvm::ExtractValueInst& extraction) {
    const llvm::Value* whole = extraction.getAggregateOperand();
    const language::Components scalars = context.components(whole);
    const std::size_t first = first_scalar_of_member(context, whole->getType(), extraction.getIndices());
    return llvm::ArrayRef(scalars).slice(first, context.types(extraction.getType()).size());
}

language::Components insert_member(Context& context, const llvm::InsertValueInst& insertion) {
    language::Components scalars = context.components(insertion.getAggregateOperand());
    const std::size_t first = first_scalar_of_member(context, insertion.getType(), insertion.getIndices());
    llvm::copy(context.components(insertion.getInsertedValueOperand()), scalars.begin() + first);
    return scalars;
}

Value extract_component(Context& context, const llvm::Operator& extraction) {
    const language::Components vector = context.components(extraction.getOperand(0));
    const language::Term index(context.builder, context.scalar(extraction.getOperand(1)));
    language::Term result(context.builder, vector.front());
    for (unsigned component = 1; component < vector.size(); ++component) {
        result = index.equals(component).choose({context.builder, vector[component]}, result);
    }
    return result.value();
}

language::Components insert_component(Context& context, const llvm::Operator& insertion) {
    language::Components vector = context.components(insertion.getOperand(0));
    const language::Term value(context.builder, context.scalar(insertion.getOperand(1)));
    const language::Term index(context.builder, context.scalar(insertion.getOperand(2)));
    for (unsigned component = 0; component < vector.size(); ++component) {
        vector[component] =
            index.equals(component).choose(value, language::Term(context.builder, vector[component])).value();
    }
    return vector;
}

language::Components shuffle_components(Context& context, const llvm::ShuffleVectorInst& shuffle) {
    language::Components sources = context.components(shuffle.getOperand(0));
    llvm::append_range(sources, context.components(shuffle.getOperand(1)));
    language::Components results;
    for (const int source : shuffle.getShuffleMask()) {
        results.push_back(source >= 0 ? sources[source]
                                      : context.builder.emit(Opcode::undefined, sources[0].type, {}));
    }
    return results;
}

} // namespace

language::Components translate_operation(Context& context, const llvm::Operator& operation) {
    switch (operation.getOpcode()) {
    case Llvm::Freeze:
    case Llvm::AddrSpaceCast:
        return context.components(operation.getOperand(0));
    case Llvm::BitCast:
        return language::reinterpret(context.builder, context.components(operation.getOperand(0)),
                                     context.types(operation.getType()));
    case Llvm::GetElementPtr:
        return {element_pointer(context, llvm::cast<llvm::GEPOperator>(operation))};
    case Llvm::ExtractValue:
        return extract_member(context, llvm::cast<llvm::ExtractValueInst>(operation));
    case Llvm::InsertValue:
        return insert_member(context, llvm::cast<llvm::InsertValueInst>(operation));
    case Llvm::ExtractElement:
        return {extract_component(context, operation)};
    case Llvm::InsertElement:
        return insert_component(context, operation);
    case Llvm::ShuffleVector:
        return shuffle_components(context, llvm::cast<llvm::ShuffleVectorInst>(operation));
    default:
        return componentwise_operation(context, operation);
    }
}

} // namespace stagesim::isa::translation
