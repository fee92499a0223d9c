#include "isa/export/register_uses.hpp"

#include <algorithm>
#include <span>

namespace stagesim::isa::exporting {
namespace {

using Flag = bool RegisterUses::*;

bool set_flag(std::vector<RegisterUses>& uses, std::span<const Value> values, Flag flag) {
    bool changed = false;
    for (const Value& value : values) {
        if (value.is_register() && !(uses[value.id()].*flag) && value.type != Type::pointer) {
            uses[value.id()].*flag = changed = true;
        }
    }
    return changed;
}

bool has_unsigned_buffer(const Program& program, Type type) {
    return std::ranges::any_of(program.arrays, [&](const Array& array) {
        const std::vector<Field>& fields = array.element.fields;
        return !array.is_read_only && !fields.empty() && fields[0].type == type && fields[0].is_unsigned;
    });
}

bool wants_bits(const Program& program, const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::store || opcode == Opcode::atomic) {
        return has_unsigned_buffer(program, component_type(instruction));
    }
    const std::string_view name = info(opcode).name;
    return name.find("unsigned") != std::string_view::npos || info(opcode).unit == Unit::special ||
           opcode == Opcode::bit_xor || opcode == Opcode::rotate_left || opcode == Opcode::bitcast;
}

bool has_large_constant(const Instruction& instruction) {
    return std::ranges::any_of(instruction.operands, [](const Value& value) {
        const std::int64_t large = std::int64_t{1} << (bits_of(value.type) * 3 / 4);
        const std::int64_t number = sign_extend(value.bits, value.type);
        return value.is_immediate() && (number > large || number < -large);
    });
}

void note_own_needs(const Program& program, const Instruction& instruction, std::vector<RegisterUses>& uses) {
    const std::span<const Value> operands = instruction.operands;
    if (wants_bits(program, instruction)) {
        set_flag(uses, operands, &RegisterUses::wraps);
    }
    if (has_trait(instruction.opcode, Trait::wraps) && has_large_constant(instruction)) {
        set_flag(uses, instruction.results, &RegisterUses::wraps);
    }
    if (instruction.opcode == Opcode::wait_events) {
        set_flag(uses, operands, &RegisterUses::is_event);
    }
    if (instruction.opcode == Opcode::group_copy) {
        set_flag(uses, operands.last(1), &RegisterUses::is_event);
        set_flag(uses, instruction.results, &RegisterUses::is_event);
    }
}

bool pass_needs_back(const Instruction& instruction, std::vector<RegisterUses>& uses) {
    if (!is_pure(instruction.opcode) || !is_integer(instruction.results.front().type)) {
        return false;
    }
    const RegisterUses& result = uses[instruction.results.front().id()];
    const bool is_same_type = info(instruction.opcode).signature.starts_with('T');
    const bool is_signed = info(instruction.opcode).domain == Domain::signed_integer;
    const auto operands =
        std::span(instruction.operands).subspan(instruction.opcode == Opcode::select ? 1 : 0);
    const bool passes_wrap =
        result.wraps && is_same_type && !is_signed && set_flag(uses, operands, &RegisterUses::wraps);
    const bool passes_event = result.is_event && set_flag(uses, operands, &RegisterUses::is_event);
    return passes_wrap || passes_event;
}

} // namespace

std::vector<RegisterUses> register_uses(const Program& program) {
    std::vector<RegisterUses> uses(program.registers.size());
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        const auto count = [&](const std::vector<Value>& values, unsigned RegisterUses::* counter) {
            for (const Value& value : values) {
                if (value.is_register()) {
                    RegisterUses& use = uses[value.id()];
                    ++(use.*counter);
                    use.first_block = std::min(use.first_block, block);
                    use.last_block = block;
                }
            }
        };
        for (const Instruction& instruction : program.blocks[block].instructions) {
            count(instruction.operands, &RegisterUses::reads);
            count(instruction.results, &RegisterUses::writes);
            note_own_needs(program, instruction, uses);
        }
    }
    const std::vector<const Instruction*> instructions = flatten(program);
    for (bool changed = true; changed;) {
        changed = false;
        for (auto instruction = instructions.rbegin(); instruction != instructions.rend(); ++instruction) {
            changed |= pass_needs_back(**instruction, uses);
        }
    }
    return uses;
}

} // namespace stagesim::isa::exporting
