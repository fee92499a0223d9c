#include "sim/timing/lowering/analysis/low_zeros.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {

LowZeros::LowZeros(const Program& program) : of_register_(program.registers.size(), most) {
    lay_out_arrays(program);
    const std::vector<const Instruction*> instructions = flatten(program);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const Instruction* instruction : instructions) {
            const int zeros = of_result(*instruction);
            for (const Value& result : instruction->results) {
                has_changed = has_changed || zeros < of_register_[result.id()];
                of_register_[result.id()] = std::min(zeros, of_register_[result.id()]);
            }
        }
    }
}

int LowZeros::of(const Value& value) const {
    if (!value.is_immediate()) {
        return value.is_register() && value.id() < of_register_.size() ? of_register_[value.id()] : 0;
    }
    const bool is_in_array = value.type == Type::pointer && array_of(value.bits) < of_array_.size();
    return std::min(of_number(value.bits), is_in_array ? of_array_[array_of(value.bits)] : most);
}

// Declared arrays are laid out back to back, so an array of three floats misaligns the next one.
void LowZeros::lay_out_arrays(const Program& program) {
    std::uint64_t end = 0;
    for (const Array& array : program.arrays) {
        std::uint64_t start = 0;
        if (array.space == Space::local && array.storage == Array::Storage::declared) {
            const std::uint64_t alignment = std::max(array.alignment, 1U);
            start = (end + alignment - 1) / alignment * alignment;
            end = start + array.bytes;
        }
        of_array_.push_back(of_number(start));
    }
}

int LowZeros::of_result(const Instruction& instruction) const {
    const auto operand = [&](unsigned position) {
        return of(instruction.operands[position]);
    };
    switch (instruction.opcode) {
    case Opcode::move:
    case Opcode::resize_signed:
    case Opcode::resize_unsigned:
    case Opcode::shift_left:
        return operand(0);
    case Opcode::add:
    case Opcode::subtract:
    case Opcode::bit_or:
    case Opcode::bit_xor:
        return std::min(operand(0), operand(1));
    case Opcode::bit_and:
        return std::max(operand(0), operand(1));
    case Opcode::multiply:
        return operand(0) + operand(1);
    case Opcode::select:
        return std::min(operand(1), operand(2));
    case Opcode::element_address:
        return std::min(operand(0), operand(1) + operand(2));
    default:
        return 0;
    }
}

} // namespace stagesim::sim::lowering
