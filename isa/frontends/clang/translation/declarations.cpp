#include "isa/frontends/clang/translation/declarations.hpp"

#include "isa/frontends/clang/flattening/flatten.hpp"
#include "isa/frontends/clang/flattening/layout.hpp"
#include "isa/frontends/clang/language/term.hpp"
#include "isa/frontends/clang/translation/rounded_addresses.hpp"
#include "isa/frontends/clang/translation/source_types.hpp"

#include <stagesim/error.hpp>

#include <cstring>
#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <map>
#include <tuple>

namespace stagesim::isa::translation {
namespace {

/// Describes a variable without debug information, such as `extern __shared__`. Signs and member names are
/// lost.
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

void write_constant(Context& context, const llvm::Constant& constant, std::uint64_t offset, Array& array) {
    std::vector<std::byte>& bytes = array.initial;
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
            write_constant(context, *constant.getAggregateElement(index++), offset + part.offset, array);
        }
    } else {
        const Value scalar = context.scalar(&constant);
        if (!scalar.is_immediate()) {
            throw Error(fmt::format("the initial value of {} computes with an address, which is not "
                                    "supported: assign it in a kernel",
                                    array.name));
        }
        write(&scalar.bits, size_of(scalar.type));
        if (array_named_by(context.builder.program(), scalar) != nullptr) {
            array.relocations.push_back(offset);
        }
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

using LocalVariables = llvm::SetVector<const llvm::GlobalVariable*>;

void find_local_variables(const Context& context, const llvm::User& user, LocalVariables& found) {
    for (const llvm::Value* operand : user.operand_values()) {
        const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(operand);
        if (variable != nullptr && context.space(variable) == Space::local) {
            found.insert(variable);
        } else if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand)) {
            find_local_variables(context, *expression, found);
        }
    }
}

const llvm::DIGlobalVariable* declaration_of_global(const llvm::GlobalVariable& global) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> declarations;
    global.getDebugInfo(declarations);
    return declarations.empty() ? nullptr : declarations.front()->getVariable();
}

/// CUDA's shared arrays lie in the order of their declarations. The user's headers come before the file that
/// includes them, and the arrays of stagesim's own headers come last so that they move no other.
void lay_out_shared_arrays(Context& context, const llvm::Module& module, const LocalVariables& used) {
    Program& program = context.builder.program();
    std::multimap<std::tuple<bool, bool, unsigned>, ArrayId> in_order;
    // The module's order decides among the arrays of one line.
    for (const llvm::GlobalVariable& variable : module.globals()) {
        const llvm::DIGlobalVariable* declaration = declaration_of_global(variable);
        if (!used.contains(&variable) || variable.isDeclaration() || declaration == nullptr) {
            continue;
        }
        const std::optional<LocationId> place =
            context.locate(declaration->getFilename(), {.line = declaration->getLine()});
        const bool is_in_main_file = place && program.locations[*place].file == 0;
        in_order.emplace(std::tuple(!place, is_in_main_file, declaration->getLine()),
                         array_of(context.scalar(&variable).bits));
    }
    std::vector<ArrayId> arrays;
    arrays.reserve(in_order.size());
    for (const auto& [place, array] : in_order) {
        arrays.push_back(array);
    }
    lay_out_in_order(program, arrays);
}

void declare_local_arrays(Context& context, const llvm::Function& flat) {
    LocalVariables used;
    for (const llvm::Instruction& instruction : llvm::instructions(flat)) {
        find_local_variables(context, instruction, used);
    }
    for (const llvm::GlobalVariable* variable : used) {
        const ArrayId array = array_of(context.scalar(variable).bits);
        if (is_aligned_by_arithmetic(*variable, flat)) {
            context.builder.program().arrays[array].is_packed = false;
        }
    }
    if (context.language.rules() == Rules::cuda) {
        lay_out_shared_arrays(context, *flat.getParent(), used);
    }
}

/// Prefers the names in the debug information, since LLVM changes its own names where they clash.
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

const llvm::DIType* pointee_of(const llvm::DIType* type) {
    const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(underlying_type(type));
    return pointer == nullptr ? nullptr : pointer->getBaseType();
}

Value declare_buffer(Context& context, Space space, bool is_restrict, const std::string& name,
                     const llvm::DIType* type) {
    const llvm::DIType* pointee = pointee_of(type);
    const auto kind = space == Space::local ? Parameter::Kind::local_buffer : Parameter::Kind::buffer;
    const Value address = context.builder.add_array_parameter(
        name, kind, space == Space::generic ? Space::global : space, element_of(pointee));
    Array& array = context.builder.program().arrays.back();
    array.is_read_only = array.is_read_only || is_const(pointee);
    array.is_restrict = is_restrict;
    return address;
}

/// A pointer has no text form within a struct, so such a struct can also be given member by member.
std::vector<Parameter> members_of(const std::string& name, const llvm::DIType* type) {
    std::vector<Parameter> members;
    for (const Member& member : members_around_pointers({name, 0, type})) {
        Parameter parameter{.name = member.path, .element = element_of(member.type), .offset = member.offset};
        if (holds_pointers(parameter.element)) {
            parameter.kind = Parameter::Kind::buffer;
            parameter.element = element_of(pointee_of(member.type));
        } else if (parameter.element.fields.empty()) {
            continue;
        } else if (parameter.element.fields.size() > 1) {
            parameter.kind = Parameter::Kind::aggregate;
        }
        if (parameter.kind != Parameter::Kind::buffer) {
            parameter.field_paths = field_paths_of(member.type, parameter.element);
        }
        members.push_back(std::move(parameter));
    }
    return members;
}

/// The compiler may have used the initial value of a const variable, so no argument can change one.
bool is_const_variable(const llvm::DIType* type) {
    const auto* array = llvm::dyn_cast_or_null<llvm::DICompositeType>(underlying_type(type));
    return is_const(type) || (array != nullptr && array->getTag() == llvm::dwarf::DW_TAG_array_type &&
                              is_const_variable(array->getBaseType()));
}

/// Lets an argument give the variable its value.
void offer_as_parameter(const Context& context, const llvm::DIType* type, Array& array) {
    if (is_const_variable(type) || array.element.fields.empty() || array.element.bytes > array.bytes) {
        return;
    }
    Parameter variable = parameter_for(array);
    if (const std::string qualified = llvm::demangle(array.symbol); qualified.ends_with(array.name)) {
        variable.name = qualified.find('.') == std::string::npos ? qualified : array.name;
    }
    // Each pointer becomes an argument of its own, which suits only a few of them.
    constexpr std::uint64_t most_bytes_with_members = 4096;
    if (holds_pointers(array.element) && array.bytes <= most_bytes_with_members) {
        try {
            variable.members = members_of("", type);
            variable.kind = Parameter::Kind::aggregate;
            variable.element = element_of(type);
        } catch (const Error&) {
            // With a union it cannot be taken apart, yet the kernel may well do without an argument for it.
            variable.members.clear();
        }
    }
    if (variable.kind != Parameter::Kind::buffer) {
        variable.field_paths = field_paths_of(type, variable.element);
    }
    array.as_parameter = std::move(variable);
    array.is_set_by_host = context.is_set_by_host(array.symbol);
}

/// The type's numbers are the operands of SPIR-V's OpTypeImage.
ImageType image_type_of(const llvm::TargetExtType& type) {
    enum Operand : std::uint8_t {
        dimensions,
        is_depth,
        is_array,
        is_multisampled,
        is_sampled,
        format,
        access
    };
    constexpr unsigned buffer_dimensions = 5;
    if (type.getIntParameter(is_multisampled) != 0) {
        throw Error("multisampled images are not supported: pass each sample as a layer of an array");
    }
    constexpr std::array plain{ImageShape::image1d, ImageShape::image2d, ImageShape::image3d};
    constexpr std::array layered{ImageShape::image1d_array, ImageShape::image2d_array, ImageShape::image3d};
    const unsigned kind = type.getIntParameter(dimensions);
    const auto& shapes = type.getIntParameter(is_array) != 0 ? layered : plain;
    return {kind == buffer_dimensions ? ImageShape::image1d_buffer : shapes.at(kind),
            static_cast<ImageAccess>(type.getIntParameter(access))};
}

language::Components declare_parameter(Context& context, const llvm::Argument& parameter,
                                       const std::string& name, const llvm::DIType* source_type) {
    Builder& builder = context.builder;
    const std::vector<Type> types = context.types(parameter.getType());
    if (const auto* opaque = llvm::dyn_cast<llvm::TargetExtType>(parameter.getType())) {
        return {opaque->getName() == "spirv.Image" ? builder.add_image_parameter(name, image_type_of(*opaque))
                                                   : builder.add_sampler_parameter(name)};
    }
    if (parameter.hasByValAttr() || parameter.getType()->isVectorTy()) {
        const ElementType element = element_of(source_type);
        const Value address =
            builder.add_array_parameter(name, Parameter::Kind::aggregate, Space::constant, element);
        builder.program().parameters.back().field_paths = field_paths_of(source_type, element);
        if (holds_pointers(element)) {
            builder.program().parameters.back().members = members_of(name, source_type);
        }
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
    // The first of these types is the kernel's result type; the parameters follow.
    llvm::DITypeRefArray source_types;
    if (const llvm::DISubprogram* declaration = kernel.getSubprogram()) {
        context.builder.set_location(
            context.locate(declaration->getFilename(), {.line = declaration->getLine()}).value_or(0));
        source_types = declaration->getType()->getTypeArray();
    }
    declare_local_arrays(context, flat);
    const std::vector<std::string> names = parameter_names(kernel);
    for (const llvm::Argument& parameter : flat.args()) {
        const unsigned index = parameter.getArgNo();
        const llvm::DIType* type = index + 1 < source_types.size() ? source_types[index + 1] : nullptr;
        context.define(&parameter, declare_parameter(context, parameter, names[index], type));
    }
}

Value declare_global(Context& context, const llvm::GlobalVariable& global) {
    Array array = array_for(context, global, global.getValueType(), global.getAlign().valueOrOne(),
                            declaration_of_global(global));
    // Dynamic shared memory is aligned for any access, and Clang's own constants are as aligned as it needs.
    array.is_packed = !global.isDeclaration() && !global.hasPrivateLinkage();
    array.symbol = global.getName();
    array.space = context.space(&global);
    if (array.space == Space::generic || array.space == Space::private_memory) {
        array.space = global.isConstant() ? Space::constant : Space::global;
    }
    array.is_read_only = global.isConstant() || array.space == Space::constant;
    array.is_read_as_global = context.builder.program().rules == Rules::cuda && global.isConstant() &&
                              array.space == Space::constant && !context.is_declared_constant(array.symbol);
    if (const llvm::DIGlobalVariable* declaration = declaration_of_global(global);
        is_in_device_memory(array) && declaration != nullptr && !declaration->getName().empty()) {
        offer_as_parameter(context, declaration->getType(), array);
    }
    if (global.isDeclaration() && array.space != Space::local) {
        throw Error(fmt::format("{} is declared but not defined: define it in this file", array.name));
    }
    const Value address = global.isDeclaration() ? declare_dynamic_local(context, std::move(array))
                                                 : context.builder.add_array(std::move(array));
    // Define the variable first, since its initial value may hold its own address.
    context.define(&global, {address});
    if (global.hasInitializer()) {
        // Work on a copy: writing the value may declare further arrays, which reallocates the list.
        Array initialized = context.builder.program().arrays[array_of(address.bits)];
        write_constant(context, *global.getInitializer(), 0, initialized);
        context.builder.program().arrays[array_of(address.bits)] = std::move(initialized);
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
    if (const std::optional<flattening::SourceScope> scope = flattening::scope_of_variable(variable)) {
        array.lexical_scope = context.number_of(*scope);
    }
    const Value address = context.builder.add_array(std::move(array));
    context.define(&variable, {address});
    return address;
}

} // namespace stagesim::isa::translation
