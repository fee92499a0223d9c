#include "isa/frontends/dsl/addresses.hpp"
#include "isa/frontends/dsl/conversion.hpp"
#include "isa/frontends/dsl/operation.hpp"

#include <algorithm>
#include <numeric>

namespace stagesim::dsl::detail {
namespace {

Input place_input(Handle place, Where where) {
    return {place, 0, Recording::at(where).find(place).type, !place.is_variable, false, where};
}

Target memory_target(isa::Value address, const Element& element, Cache cache,
                     std::vector<isa::Bound> bounds) {
    Target target{.address = address,
                  .attributes = {.alignment = element.alignment,
                                 .is_volatile = element.is_volatile,
                                 .bypasses_l1 = cache == Cache::bypass_l1,
                                 .is_read_only = cache == Cache::read_only},
                  .components = std::vector<unsigned>(element.type.components),
                  .bytes = element.bytes,
                  .bounds = std::move(bounds)};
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
        instruction.bounds = target.bounds;
        if (instruction.attributes.alignment < target.attributes.alignment) {
            instruction.bounds.push_back({isa::Bound::Kind::vector, target.address, target.bytes,
                                          isa::size_of(values[begin].type), target.attributes.alignment});
        }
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

/// C++ calls the same constructor for `a[2]` as for `a[2] = {}`, so only the source tells them apart.
bool starts_as_zero(Recording& recording, const Declarator* declarator, Where where) {
    if (is_library_file(where.file_name())) {
        // A container's new elements are made as by T().
        const std::string_view function = where.function_name();
        return function.find("_Construct") != std::string_view::npos ||
               function.find("construct_at") != std::string_view::npos;
    }
    const std::string_view line = recording.line_at(recording.builder.location());
    const bool is_at_brace = where.column() - 1 < line.size() && line[where.column() - 1] == '}';
    return is_at_brace || (declarator != nullptr && declarator->has_initializer);
}

} // namespace

Handle declare_variable(Type type, const Input* initial, Where where) {
    Operation operation(std::span(initial, initial != nullptr ? 1 : 0), where);
    Recording& recording = operation.recording;
    const Declarator* const declarator =
        is_library_file(where.file_name())
            ? nullptr
            : recording.declarator_at(recording.builder.location(), where.column());
    Target target;
    for (unsigned component = 0; component < type.components; ++component) {
        const isa::Value variable = recording.add_variable(register_type(type.scalar));
        target.registers.push_back(variable);
        if (initial == nullptr && starts_as_zero(recording, declarator, where)) {
            recording.append(
                isa::Instruction{isa::Opcode::move, {variable}, {isa::Value::immediate(variable.type, 0)}});
        } else if (initial == nullptr) {
            recording.append(isa::Instruction{isa::Opcode::undefined, {variable}});
        }
    }
    if (declarator != nullptr) {
        const std::string element = "_" + std::to_string(recording.elements_declared[declarator]++);
        recording.name_registers(target.registers, type,
                                 declarator->name + (declarator->is_array ? element : ""));
    }
    if (initial != nullptr) {
        write(operation, target, operation.operand(*initial));
    }
    Handle handle =
        recording.add({.type = type, .components = target.registers, .is_named = true, .target = target});
    handle.is_variable = true;
    return handle;
}

Handle dereference(const Input& pointer, Element element, Cache cache) {
    Operation operation({pointer}, pointer.where);
    return read(
        operation, element.type,
        memory_target(operation.operand(pointer).front(), element, cache, operation.bounds_of(pointer)));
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
    return operation.result({Scalar::pointer}, {address}, {.bounds = target.bounds});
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
    return read(
        operation, element.type,
        memory_target(address, element, Cache::all_levels, bounds_after_arithmetic(operation, pointer)));
}

void store_vector(const Input& value, const Input& offset, const Input& pointer, Element element) {
    Operation operation({value, offset, pointer}, pointer.where);
    const Components values = operation.operand(value);
    const isa::Value address =
        element_address(operation, operation.operand(pointer).front(), offset, element.bytes);
    write(operation,
          memory_target(address, element, Cache::all_levels, bounds_after_arithmetic(operation, pointer)),
          values);
}

} // namespace stagesim::dsl::detail
