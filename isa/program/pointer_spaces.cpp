#include "isa/program/pointer_spaces.hpp"

namespace stagesim::isa {

PointerSpaces::PointerSpaces(const Program& program)
    : program_(program), registers_(program.registers.size()) {
    const std::vector<const Instruction*> instructions = flatten(program);
    for (bool changed = true; changed;) {
        changed = false;
        for (const Instruction* instruction : instructions) {
            changed |= learn_from(*instruction);
        }
    }
}

std::optional<Space> PointerSpaces::known(const Value& pointer) const {
    if (pointer.is_register()) {
        return registers_[pointer.id()];
    }
    if (pointer.is_immediate() && array_of(pointer.bits) < program_.arrays.size()) {
        return program_.arrays[array_of(pointer.bits)].space;
    }
    return std::nullopt;
}

bool PointerSpaces::learn_from(const Instruction& instruction) {
    const bool passes_pointers_on =
        instruction.opcode == Opcode::move || instruction.opcode == Opcode::select ||
        instruction.opcode == Opcode::element_address || instruction.opcode == Opcode::undefined;
    bool changed = false;
    for (const Value& result : instruction.results) {
        if (result.type != Type::pointer) {
            continue;
        }
        if (!passes_pointers_on) {
            changed |= merge(result, Space::generic);
        }
        for (const Value& operand : instruction.operands) {
            changed |= operand.type == Type::pointer && merge(result, known(operand));
        }
    }
    return changed;
}

bool PointerSpaces::merge(const Value& result, std::optional<Space> space) {
    std::optional<Space>& so_far = registers_[result.id()];
    if (!space || so_far == space || so_far == Space::generic) {
        return false;
    }
    so_far = so_far ? Space::generic : *space;
    return true;
}

} // namespace stagesim::isa
