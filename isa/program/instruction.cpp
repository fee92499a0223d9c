#include "isa/program/instruction.hpp"

namespace stagesim::isa {

bool orders_memory(const Instruction& instruction) {
    if (instruction.opcode == Opcode::atomic) {
        return instruction.attributes.order != Order::relaxed;
    }
    return has_trait(instruction.opcode, Trait::orders_memory);
}

bool may_divide_by_zero(const Instruction& instruction) {
    return has_trait(instruction.opcode, Trait::divides) &&
           (!instruction.operands[1].is_immediate() || instruction.operands[1].bits == 0);
}

Type component_type(const Instruction& access) {
    return access.results.empty() ? access.operands.back().type : access.results.front().type;
}

unsigned component_count(const Instruction& access) {
    if (access.opcode == Opcode::load) {
        return access.results.size();
    }
    return access.opcode == Opcode::store ? access.operands.size() - 1 : 1;
}

} // namespace stagesim::isa
