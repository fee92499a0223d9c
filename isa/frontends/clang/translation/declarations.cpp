#include "isa/frontends/clang/translation/declarations.hpp"

#include "isa/frontends/clang/flattening/flatten.hpp"
#include "isa/frontends/clang/flattening/layout.hpp"
#include "isa/frontends/clang/language/term.hpp"
#include "isa/frontends/clang/translation/source_types.hpp"

#include <stagesim/error.hpp>

#include <cstring>
#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace stagesim::isa::translation {
namespace {

/// For a variable without debug information, such as `extern __shared__`: signs and names are lost.
void describe_unnamed_array(const Context& context, llvm::Type* type, Array& array) {
    for (; type->isArrayTy(); type = type->getArrayElementType()) {
        array.shape.push_back(type->getArrayNumElements());
    }
    if (!type->isStructTy()) {
        const std::vector<Type> scalars = context.types(type);
        array.element = element_type(scalars.front(), false, scalars.size());
        return;
    }
    array.element.name = type->getStructName().split('.').second.str();
    array.element.bytes = context.layout.getTypeAllocSize(type);
    for (const flattening::TypePart& scalar : flattening::scalars_of(type, context.layout)) {
        array.element.fields.push_back(
            {scalar_type(scalar.type), false, static_cast<std::uint32_t>(scalar.offset)});
    }
}

Array array_for(Context& context, const llvm::Value& variable, llvm::Type* type, llvm::Align alignment,
                const llvm::DIVariable* declaration) {
    Array array{.name = variable.hasName() ? llvm::demangle(variable.getName().split(".const").first)
                                           : "temporary",
                .bytes = context.layout.getTypeAllocSize(type),
                .alignment = static_cast<std::uint32_t>(alignment.value()),
                .location = context.builder.location()};
    if (declaration == nullptr) {
        describe_unnamed_array(context, type, array);
        return array;
    }
    array.name = declaration->getName().empty() ? "string" : declaration->getName();
    array.location =
        context.locate(declaration->getFilename(), {.line = declaration->getLine()}).value_or(array.location);
    describe_array(declaration->getType(), array);
    return array;
}

void write_constant(Context& context, const llvm::Constant& constant, std::uint64_t offset,
                    std::vector<std::byte>& bytes) {
    const auto write = [&](const void* data, std::size_t size) {
        bytes.resize(offset + size);
        std::memcpy(&bytes[offset], data, size);
    };
    if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant)) {
        return;
    }
    if (const auto* numbers = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant)) {
        write(numbers->getRawDataValues().data(), numbers->getRawDataValues().size());
    } else if (llvm::isa<llvm::ConstantAggregate>(constant)) {
        unsigned index = 0;
        for (const flattening::TypePart& part : flattening::parts_of(constant.getType(), context.layout)) {
            write_constant(context, *constant.getAggregateElement(index++), offset + part.offset, bytes);
        }
    } else {
        const Value scalar = context.scalar(&constant);
        write(&scalar.bits, size_of(scalar.type));
    }
}

/// Every `extern __shared__` declaration names the same memory.
Value declare_dynamic_local(Context& context, Array array) {
    const std::vector<Array>& arrays = context.builder.program().arrays;
    const auto earlier = std::ranges::find(arrays, Array::Storage::dynamic_local, &Array::storage);
    if (earlier != arrays.end()) {
        return Value::address(earlier - arrays.begin());
    }
    array.storage = Array::Storage::dynamic_local;
    array.bytes = 0;
    return context.builder.add_array(std::move(array));
}

void declare_local_arrays(Context& context, const llvm::User& user) {
    for (const llvm::Value* operand : user.operand_values()) {
        if (llvm::isa<llvm::GlobalVariable>(operand) && context.space(operand) == Space::local) {
            context.components(operand);
        } else if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand)) {
            declare_local_arrays(context, *expression);
        }
    }
}

/// LLVM's own names are changed where they clash, with a block's for example.
std::vector<std::string> parameter_names(const llvm::Function& kernel) {
    std::vector<std::string> names;
    for (const llvm::Argument& parameter : kernel.args()) {
        names.push_back(parameter.hasName() ? parameter.getName().str()
                                            : fmt::format("arg{}", parameter.getArgNo()));
    }
    for (const llvm::Instruction& instruction : kernel.getEntryBlock()) {
        for (const llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
            const llvm::DILocalVariable* variable = record.getVariable();
            const std::string name = variable->getName().str();
            if (variable->isParameter() && !name.empty() && !llvm::is_contained(names, name)) {
                names.at(variable->getArg() - 1) = name;
            }
        }
    }
    return names;
}

Value declare_buffer(Context& context, Space space, bool is_restrict, const std::string& name,
                     const llvm::DIType* type) {
    const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(underlying_type(type));
    const llvm::DIType* pointee = pointer == nullptr ? nullptr : pointer->getBaseType();
    const auto kind = space == Space::local ? Parameter::Kind::local_buffer : Parameter::Kind::buffer;
    const Value address = context.builder.add_array_parameter(
        name, kind, space == Space::generic ? Space::global : space, element_of(pointee));
    Array& array = context.builder.program().arrays.back();
    array.is_read_only = array.is_read_only || is_const(pointee);
    array.is_restrict = is_restrict;
    return address;
}

/// Returns the value of each of the element's fields.
language::Components declare_member(Context& context, const Member& member, const ElementType& element) {
    Builder& builder = context.builder;
    if (holds_pointers(element)) {
        return {declare_buffer(context, Space::global, false, member.path, member.type)};
    }
    if (element.fields.size() == 1) {
        return {builder.add_scalar_parameter(member.path, element)};
    }
    const Value address =
        builder.add_array_parameter(member.path, Parameter::Kind::aggregate, Space::constant, element);
    language::Components values;
    for (const Field& field : element.fields) {
        values.push_back(builder.load(field.type, 1, address, {.offset = field.offset}).front());
    }
    return values;
}

/// An argument's bytes cannot name a buffer, so each member is a parameter, and each work-item puts the
/// struct together.
Value declare_struct_with_pointers(Context& context, const llvm::Argument& parameter, const std::string& name,
                                   const llvm::DIType* type) {
    const ElementType whole = element_of(type);
    const Value address = context.builder.add_array(
        {.name = name,
         .space = Space::private_memory,
         .element = whole,
         .bytes = whole.bytes,
         .alignment = static_cast<std::uint32_t>(parameter.getParamAlign().valueOrOne().value()),
         .location = context.builder.location()});
    for (const Member& member : split_at_pointers({name, 0, type})) {
        const ElementType element = element_of(member.type);
        if (element.fields.empty()) {
            continue;
        }
        const language::Components values = declare_member(context, member, element);
        for (const auto& [field, value] : llvm::zip(element.fields, values)) {
            context.builder.store(address, {value}, {.offset = member.offset + field.offset});
        }
    }
    return address;
}

language::Components declare_parameter(Context& context, const llvm::Argument& parameter,
                                       const std::string& name, const llvm::DIType* source_type) {
    Builder& builder = context.builder;
    const std::vector<Type> types = context.types(parameter.getType());
    if (parameter.hasByValAttr() || parameter.getType()->isVectorTy()) {
        const ElementType element = element_of(source_type);
        if (holds_pointers(element)) {
            return {declare_struct_with_pointers(context, parameter, name, source_type)};
        }
        const Value address =
            builder.add_array_parameter(name, Parameter::Kind::aggregate, Space::constant, element);
        if (parameter.hasByValAttr()) {
            return {address};
        }
        return builder.load(types.front(), types.size(), address, {.alignment = element.bytes});
    }
    if (types.front() == Type::pointer) {
        return {declare_buffer(context, context.space(&parameter), parameter.hasNoAliasAttr(), name,
                               source_type)};
    }
    ElementType element = element_of(source_type);
    if (source_type == nullptr || element.fields.size() != 1) {
        element = element_type(types.front() == Type::predicate ? Type::i8 : types.front());
    }
    const language::Term number(builder, builder.add_scalar_parameter(name, std::move(element)));
    return {types.front() == Type::predicate ? number.differs_from(0).value() : number.value()};
}

} // namespace

void declare_kernel(Context& context, llvm::Function& kernel, const llvm::Function& flat) {
    // The result's type comes first.
    llvm::DITypeRefArray source_types;
    if (const llvm::DISubprogram* declaration = kernel.getSubprogram()) {
        context.builder.set_location(
            context.locate(declaration->getFilename(), {.line = declaration->getLine()}).value_or(0));
        source_types = declaration->getType()->getTypeArray();
    }
    for (const llvm::Instruction& instruction : llvm::instructions(flat)) {
        declare_local_arrays(context, instruction);
    }
    const std::vector<std::string> names = parameter_names(kernel);
    for (const llvm::Argument& parameter : flat.args()) {
        const unsigned index = parameter.getArgNo();
        const llvm::DIType* type = index + 1 < source_types.size() ? source_types[index + 1] : nullptr;
        context.define(&parameter, declare_parameter(context, parameter, names[index], type));
    }
}

Value declare_global(Context& context, const llvm::GlobalVariable& global) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> declarations;
    global.getDebugInfo(declarations);
    Array array = array_for(context, global, global.getValueType(), global.getAlign().valueOrOne(),
                            declarations.empty() ? nullptr : declarations.front()->getVariable());
    array.space = context.space(&global);
    if (array.space == Space::generic || array.space == Space::private_memory) {
        array.space = global.isConstant() ? Space::constant : Space::global;
    }
    array.is_read_only = global.isConstant() || array.space == Space::constant;
    if (global.isDeclaration() && array.space != Space::local) {
        throw Error(fmt::format("{} is declared but not defined: define it in this file", array.name));
    }
    const Value address = global.isDeclaration() ? declare_dynamic_local(context, std::move(array))
                                                 : context.builder.add_array(std::move(array));
    // The initial value may hold this very address.
    context.define(&global, {address});
    if (global.hasInitializer()) {
        std::vector<std::byte> initial;
        write_constant(context, *global.getInitializer(), 0, initial);
        context.builder.program().arrays[array_of(address.bits)].initial = std::move(initial);
    }
    return address;
}

Value declare_private(Context& context, const llvm::AllocaInst& variable) {
    if (variable.isArrayAllocation()) {
        throw Error("private arrays of a variable size are not supported: give the array a constant size");
    }
    Array array = array_for(context, variable, variable.getAllocatedType(), variable.getAlign(),
                            flattening::declaration_of(variable));
    array.space = Space::private_memory;
    const Value address = context.builder.add_array(std::move(array));
    context.define(&variable, {address});
    return address;
}

} // namespace stagesim::isa::translation
