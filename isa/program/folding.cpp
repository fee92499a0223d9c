#include "isa/program/folding.hpp"

#include "isa/program/evaluate.hpp"

#include <algorithm>

namespace stagesim::isa {
namespace {

/// Whether the result depends on where a launch puts the arrays, or on whether it passes null for one.
bool depends_on_binding(const Program& program, const Instruction& instruction) {
    const auto moves_at_launch = [&](const Value& operand) {
        const Array* array = array_named_by(program, operand);
        return array != nullptr && is_relocated(*array);
    };
    const Opcode opcode = instruction.opcode;
    const bool passes_pointer_on =
        opcode == Opcode::move || opcode == Opcode::select || opcode == Opcode::element_address;
    if (passes_pointer_on || std::ranges::none_of(instruction.operands, moves_at_launch)) {
        return false;
    }
    if (!has_trait(opcode, Trait::tests_equality | Trait::tests_order)) {
        return true;
    }
    const Array* one = array_named_by(program, instruction.operands[0]);
    const Array* other = array_named_by(program, instruction.operands[1]);
    const auto is_argument = [](const Array* array) {
        return array != nullptr && array->storage == Array::Storage::argument;
    };
    return one != other && (has_trait(opcode, Trait::tests_order) || is_argument(one) || is_argument(other));
}

} // namespace

std::optional<Value> fold(const Program& program, const Instruction& instruction) {
    if (!is_pure(instruction.opcode) || !std::ranges::all_of(instruction.operands, &Value::is_immediate) ||
        depends_on_binding(program, instruction)) {
        return std::nullopt;
    }
    std::array<std::uint64_t, 3> operands{};
    std::ranges::transform(instruction.operands, operands.begin(), &Value::bits);
    return Value::immediate(instruction.results[0].type, evaluate(instruction, operands));
}

} // namespace stagesim::isa
