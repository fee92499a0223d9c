#include "isa/frontends/dsl/conversion.hpp"
#include "isa/frontends/dsl/operation.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <numeric>

namespace stagesim::dsl::detail {
namespace {

/// This alignment is enough for a cast to float4 and for bulk copies.
constexpr unsigned array_alignment = 16;

Input place_input(Handle place, Where where) {
    return {place, 0, Recording::at(where).find(place).type, !place.is_variable, false, where};
}

isa::Value element_address(Operation& operation, isa::Value base, const Input& index, std::int64_t stride) {
    const Scalar own = operation.type_held_by(index).scalar;
    // element_address sign-extends its index, so an unsigned index is widened first.
    const Scalar wide = own < Scalar::u32 ? Scalar::i32 : Scalar::i64;
    const isa::Value count = operation.converted(index, {wide}, Rounding::standard).front();
    if (base.is_immediate() && count.is_immediate()) {
        const auto elements = static_cast<std::uint64_t>(isa::sign_extend(count.bits, count.type));
        return isa::Value::immediate(isa::Type::pointer,
                                     base.bits + elements * static_cast<std::uint64_t>(stride));
    }
    return operation.recording.emit(isa::Opcode::element_address, isa::Type::pointer,
                                    {base, count, isa::Value::i64(stride)});
}

Target memory_target(isa::Value address, const Element& element, Cache cache) {
    Target target{.address = address,
                  .attributes = {.alignment = element.alignment,
                                 .is_volatile = element.is_volatile,
                                 .bypasses_l1 = cache == Cache::bypass_l1,
                                 .is_read_only = cache == Cache::read_only},
                  .components = std::vector<unsigned>(element.type.components)};
    std::iota(target.components.begin(), target.components.end(), 0U);
    return target;
}

/// One load or store for each run of neighbouring components, so that no other byte is touched.
void access(Recording& recording, isa::Opcode opcode, const Target& target, const Components& values) {
    for (std::size_t begin = 0, end = 1; begin < values.size(); begin = end++) {
        while (end < values.size() && target.components[end] == target.components[end - 1] + 1) {
            ++end;
        }
        isa::Instruction instruction{opcode, {}, {target.address}, target.attributes};
        const std::uint32_t offset = target.components[begin] * isa::size_of(values[begin].type);
        instruction.attributes.offset = offset;
        instruction.attributes.alignment = std::gcd(target.attributes.alignment, offset);
        Components& moved = opcode == isa::Opcode::load ? instruction.results : instruction.operands;
        moved.insert(moved.end(), values.begin() + begin, values.begin() + end);
        recording.append(std::move(instruction));
    }
}

Handle read(Operation& operation, Type type, Target target) {
    Recording& recording = operation.recording;
    const auto first_register = static_cast<isa::RegisterId>(recording.program.registers.size());
    Components values = target.registers;
    if (values.empty()) {
        for (unsigned component = 0; component < type.components; ++component) {
            values.push_back(recording.program.add_register(register_type(type.scalar)));
        }
        access(recording, isa::Opcode::load, target, values);
    }
    return operation.result(type, std::move(values),
                            {.first_register = first_register, .target = std::move(target)});
}

/// Makes the instruction that just computed `value` write the variable directly, if no instruction in between
/// uses the variable.
bool redirect(Operation& operation, const isa::Value& value, const isa::Value& variable) {
    Tape& tape = operation.recording.tape;
    const auto has = [](const Components& values, const isa::Value& wanted) {
        return std::ranges::find(values, wanted) != values.end();
    };
    for (std::size_t index = tape.size(); index > operation.begin; --index) {
        isa::Instruction& instruction = tape[index - 1].instruction;
        if (tape[index - 1].kind > Entry::Kind::removed || has(instruction.results, variable)) {
            return false;
        }
        if (has(instruction.results, value)) {
            std::ranges::replace(instruction.results, value, variable);
            return true;
        }
        if (has(instruction.operands, value) || has(instruction.operands, variable)) {
            return false;
        }
    }
    return false;
}

void write(Operation& operation, const Target& target, const Components& values) {
    Recording& recording = operation.recording;
    if (target.registers.empty()) {
        access(recording, isa::Opcode::store, target, values);
    }
    for (std::size_t index = 0; index < target.registers.size(); ++index) {
        const isa::Value& value = values[index];
        const bool is_sole_use = std::ranges::count(values, value) == 1 && !recording.is_variable(value) &&
                                 value.is_register() && recording.program.registers[value.id()].name.empty();
        if (!is_sole_use || !operation.is_in_order || !redirect(operation, value, target.registers[index])) {
            recording.append(isa::Instruction{isa::Opcode::move, {target.registers[index]}, {value}});
        }
    }
    recording.end_statement();
}

void name_variable(Recording& recording, const Components& registers) {
    const isa::LocationId here = recording.builder.location();
    const std::vector<std::string>& names = recording.names_declared_at(here);
    if (!names.empty()) {
        recording.name_registers(registers, names[recording.variables_declared[here]++ % names.size()]);
    }
}

void check_declaration(const Recording& recording, const ArrayDeclaration& declaration) {
    constexpr auto largest = static_cast<double>(isa::largest_array);
    double bytes = declaration.element.bytes;
    for (const std::int64_t extent : declaration.shape) {
        bytes *= static_cast<double>(extent);
        if (extent <= 0 || bytes > largest) {
            recording.fail(
                fmt::format("array '{}' cannot have an extent of {}. Give it a positive size that a "
                            "device could hold.",
                            declaration.name, extent));
        }
    }
    const auto& arrays = recording.program.arrays;
    if (declaration.is_sized_by_launch &&
        std::ranges::count(arrays, isa::Array::Storage::dynamic_local, &isa::Array::storage) > 0) {
        recording.fail("the launch sizes only one local array. Reach the second as a part of the first, with "
                       "pointer_cast<T>(first + offset), or make it a Local<T> parameter.");
    }
}

} // namespace

Handle declare_array(const ArrayDeclaration& declaration, Where where) {
    Operation operation(Inputs{}, where);
    check_declaration(operation.recording, declaration);
    isa::Array array{.name = std::string(declaration.name),
                     .space = static_cast<isa::Space>(declaration.space),
                     .element = element_type(declaration.element),
                     .shape = {declaration.shape.begin(), declaration.shape.end()},
                     .alignment = std::max(declaration.element.alignment, array_alignment),
                     .is_read_only = declaration.element.is_const,
                     .location = operation.recording.builder.location()};
    array.bytes = std::accumulate(array.shape.begin(), array.shape.end(), std::uint64_t{array.element.bytes},
                                  std::multiplies());
    if (declaration.is_sized_by_launch) {
        array.storage = isa::Array::Storage::dynamic_local;
        array.shape = {0};
        array.bytes = 0;
    }
    if (declaration.initial != nullptr) {
        array.initial.resize(array.bytes);
        std::memcpy(array.initial.data(), declaration.initial, array.bytes);
    }
    return operation.result({Scalar::pointer}, {operation.recording.builder.add_array(std::move(array))});
}

Handle declare_variable(Type type, const Input* initial, Where where) {
    Operation operation(std::span(initial, initial != nullptr ? 1 : 0), where);
    Recording& recording = operation.recording;
    Target target;
    for (unsigned component = 0; component < type.components; ++component) {
        target.registers.push_back(recording.add_variable(register_type(type.scalar)));
        if (initial == nullptr) {
            recording.append(isa::Instruction{isa::Opcode::undefined, {target.registers.back()}});
        }
    }
    name_variable(recording, target.registers);
    if (initial != nullptr) {
        write(operation, target, operation.operand(*initial));
    }
    Handle handle =
        recording.add({.type = type, .components = target.registers, .is_named = true, .target = target});
    handle.is_variable = true;
    return handle;
}

Handle advance(const Input& pointer, const Input& index, std::int64_t stride) {
    Operation operation({pointer, index}, index.where);
    return operation.result(pointer.type,
                            {element_address(operation, operation.operand(pointer).front(), index, stride)});
}

Handle dereference(const Input& pointer, Element element, Cache cache) {
    Operation operation({pointer}, pointer.where);
    return read(operation, element.type, memory_target(operation.operand(pointer).front(), element, cache));
}

Handle part_of(Handle place, std::initializer_list<unsigned> components, Where where) {
    Operation operation({place_input(place, where)}, where);
    const Expression& whole = operation.recording.find(place);
    operation.recording.take_back(whole);
    Target target = *whole.target;
    if (target.registers.empty()) {
        target.components = operation.pick(target.components, components);
    } else {
        target.registers = operation.pick(target.registers, components);
    }
    return read(operation, {whole.type.scalar, static_cast<unsigned>(components.size())}, std::move(target));
}

Handle address_of(Handle place) {
    Operation operation({place_input(place, {})}, {});
    const Expression& element = operation.recording.find(place);
    const Target& target = *element.target;
    if (!target.registers.empty()) {
        operation.recording.fail("a Var has no address. Keep what needs one in a Private<T> array.");
    }
    operation.recording.take_back(element);
    isa::Value address = target.address;
    if (target.components.front() != 0) {
        const Input component{.constant = static_cast<long double>(target.components.front())};
        address =
            element_address(operation, address, component, isa::size_of(element.components.front().type));
    }
    return operation.result({Scalar::pointer}, {address});
}

void assign(Handle place, const Input& value) {
    Operation operation({value}, value.where);
    Recording& recording = operation.recording;
    const Expression& expression = recording.find(place);
    if (!place.is_variable) {
        recording.take_back(expression);
        recording.builder.set_location(expression.location);
    }
    write(operation, *expression.target, operation.converted(value, expression.type, Rounding::standard));
}

void update(Handle place, std::string_view name, const Input& value) {
    Input left = place_input(place, value.where);
    Input right = value;
    if (!right.is_constant() && !name.starts_with("shift")) {
        right.type.scalar = std::max(right.type.scalar, Recording::current()->find(right.handle).type.scalar);
    }
    if (right.type.is_float() && name == "remainder") {
        Recording::current()->fail("%= takes integers. For floats, write x = fmod(x, y).");
    }
    left.type = right.type;
    left.is_temporary = false;
    assign(place, {compute(name, {left, right}, value.where), 0, right.type, true, false, value.where});
}

void update_pointer(Handle place, std::string_view name, const Input& count, std::int64_t stride) {
    Input pointer = place_input(place, count.where);
    if (name != "add" && name != "subtract") {
        Recording::current()->fail("a pointer takes only += and -=. For its bits, write cast<ulong>(p).");
    }
    pointer.is_temporary = false;
    const Handle moved = advance(pointer, count, name == "add" ? stride : -stride);
    assign(place, {moved, 0, pointer.type, true, false, count.where});
}

Handle load_vector(const Input& offset, const Input& pointer, Element element) {
    Operation operation({offset, pointer}, pointer.where);
    const isa::Value address =
        element_address(operation, operation.operand(pointer).front(), offset, element.bytes);
    return read(operation, element.type, memory_target(address, element, Cache::all_levels));
}

void store_vector(const Input& value, const Input& offset, const Input& pointer, Element element) {
    Operation operation({value, offset, pointer}, pointer.where);
    const Components values = operation.operand(value);
    const isa::Value address =
        element_address(operation, operation.operand(pointer).front(), offset, element.bytes);
    write(operation, memory_target(address, element, Cache::all_levels), values);
}

} // namespace stagesim::dsl::detail
