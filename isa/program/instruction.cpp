#include "isa/program/instruction.hpp"

#include <algorithm>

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

bool fits_product(const Instruction& instruction) {
    const MatrixProduct& product = instruction.attributes.product;
    std::vector<Type> wanted;
    if (!product.is_of_warpgroup()) {
        wanted.assign(product.a_registers() + product.b_registers(), product.operand_type());
    } else if (instruction.operands.size() > 2 && has_descriptor_of_a(instruction)) {
        wanted = {Type::predicate, Type::i64, Type::i64};
    } else {
        wanted = {Type::predicate, Type::i64};
        wanted.insert(wanted.end(), product.a_registers(), product.operand_type());
    }
    const std::vector sums(product.sum_registers(), product.sum_type());
    wanted.insert(wanted.end(), sums.begin(), sums.end());
    return std::ranges::equal(instruction.operands, wanted, {}, &Value::type) &&
           std::ranges::equal(instruction.results, sums, {}, &Value::type);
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
