#include "isa/export/struct_members.hpp"

#include "isa/passes/editing.hpp"
#include "isa/passes/passes.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::isa::exporting {
namespace {

/// Adds the member to the program's parameters, and emits the stores that put it into the struct.
void pass_member(Program& program, Parameter member, ArrayId whole, passes::Emitter& emitter) {
    const auto store = [&](Value value, std::uint32_t offset) {
        emitter.append(
            {Opcode::store, {}, {Value::address(whole), value}, {.offset = member.offset + offset}});
    };
    if (member.kind == Parameter::Kind::scalar) {
        store({Value::Kind::parameter, member.element.fields.front().type, program.parameters.size()}, 0);
        program.parameters.push_back(std::move(member));
        return;
    }
    const bool is_buffer = member.kind == Parameter::Kind::buffer;
    member.array = program.arrays.size();
    program.arrays.push_back({.name = member.name,
                              .space = is_buffer ? Space::global : Space::constant,
                              .storage = Array::Storage::argument,
                              .element = member.element,
                              .shape = {0},
                              .is_read_only = !is_buffer,
                              .location = program.arrays[whole].location});
    if (is_buffer) {
        store(Value::address(member.array), 0);
    }
    for (const Field& field : is_buffer ? std::vector<Field>() : member.element.fields) {
        const Value value = program.add_register(field.type);
        emitter.append({Opcode::load, {value}, {Value::address(member.array)}, {.offset = field.offset}});
        store(value, field.offset);
    }
    program.parameters.push_back(std::move(member));
}

} // namespace

Program with_members_as_parameters(Program program) {
    if (std::ranges::all_of(program.parameters, [](const Parameter& each) { return each.members.empty(); })) {
        return program;
    }
    // Infer spaces before the structs become private arrays, while their pointers are still known to be
    // global.
    passes::infer_spaces(program);
    std::vector<Instruction> prologue;
    passes::Emitter emitter(program, prologue, program.blocks[0].instructions.front().location);
    std::vector<std::size_t> new_positions;
    for (Parameter& parameter : std::exchange(program.parameters, {})) {
        new_positions.push_back(program.parameters.size());
        if (parameter.members.empty()) {
            program.parameters.push_back(std::move(parameter));
            continue;
        }
        Array& whole = program.arrays[parameter.array];
        whole = {.name = whole.name,
                 .space = Space::private_memory,
                 .element = whole.element,
                 .bytes = whole.element.bytes,
                 .alignment = size_of(Type::pointer),
                 .location = whole.location};
        for (const Parameter& member : parameter.members) {
            pass_member(program, member, parameter.array, emitter);
        }
    }
    for (Block& block : program.blocks) {
        for (Instruction& instruction : block.instructions) {
            for_each_use(instruction, [&](Value& operand) {
                operand.bits =
                    operand.kind == Value::Kind::parameter ? new_positions[operand.bits] : operand.bits;
            });
        }
    }
    std::vector<Instruction>& entry = program.blocks[0].instructions;
    entry.insert(entry.begin(), prologue.begin(), prologue.end());
    passes::infer_spaces(program);
    return program;
}

} // namespace stagesim::isa::exporting
