#include "sim/machine/taints.hpp"

#include "isa/program/evaluate.hpp"

namespace stagesim::sim::machine {
namespace {

struct TaintedOperands {
    std::array<std::uint64_t, 3> values{};
    std::array<std::uint64_t, 3> taints{};
};

std::uint64_t tainted_result_bits(const isa::Instruction& instruction, const TaintedOperands& operands) {
    using isa::Opcode;
    const auto& [values, taints] = operands;
    constexpr std::uint64_t everything = ~std::uint64_t{0};
    switch (instruction.opcode) {
    case Opcode::move:
    case Opcode::bitcast:
    case Opcode::resize_unsigned:
        return taints[0];
    case Opcode::select:
        return taints[0] != 0 ? everything : taints[values[0] != 0 ? 1 : 2];
    case Opcode::bit_xor:
        return taints[0] | taints[1];
    case Opcode::bit_and:
        // A written 0 in either operand decides the result's bit, whatever the other operand holds.
        return (taints[0] | taints[1]) & (taints[0] | values[0]) & (taints[1] | values[1]);
    case Opcode::bit_or:
        return (taints[0] | taints[1]) & (taints[0] | ~values[0]) & (taints[1] | ~values[1]);
    case Opcode::multiply:
        return (taints[0] == 0 && values[0] == 0) || (taints[1] == 0 && values[1] == 0) ? 0 : everything;
    case Opcode::resize_signed:
    case Opcode::shift_left:
    case Opcode::shift_right_signed:
    case Opcode::shift_right_unsigned:
        // The unwritten bits move just as the value's do.
        return taints[1] != 0 ? everything : isa::evaluate(instruction, std::array{taints[0], values[1]});
    default:
        // For any other opcode this is the cautious answer.
        return everything;
    }
}

} // namespace

bool taint_depends_on_values(isa::Opcode opcode) {
    using enum isa::Opcode;
    constexpr std::array opcodes{
        select, bit_and, bit_or, multiply, shift_left, shift_right_signed, shift_right_unsigned};
    return std::ranges::count(opcodes, opcode) != 0;
}

Taints::ByLane& Taints::details_of(Slot slot) {
    std::unique_ptr<ByLane>& details = details_[slot.number];
    if (!details) {
        details = std::make_unique<ByLane>();
        has_had_any_ = true;
    }
    return *details;
}

void Taints::set(Slot slot, unsigned lane, const Taint& taint) {
    if (taint.bits == 0) {
        clear(slot, lane_bit(lane));
        return;
    }
    details_of(slot)[lane] = taint;
    set_lanes(slot, lanes(slot) | lane_bit(lane));
}

void Taints::clear() {
    if (any()) {
        std::ranges::fill(lanes_, 0);
        tainted_slots_ = 0;
    }
}

/// The short cut for floats, where any unwritten bit spoils the whole result.
void Taints::spread_over_result(const Decoded& operation, LaneMask tainted) {
    const isa::Type type = operation.instruction->results[0].type;
    ByLane& result = details_of(operation.result);
    LaneMask left = tainted;
    for (const Slot operand : operation.operands) {
        for (const unsigned lane : EachLane(left & lanes(operand))) {
            result[lane] = (*details_[operand.number])[lane].spread_over(type);
        }
        left &= ~lanes(operand);
    }
    set_lanes(operation.result, lanes(operation.result) | tainted);
}

void Taints::propagate(const Decoded& operation, const Registers& registers, LaneMask active) {
    const LaneMask tainted =
        active & (lanes(operation.inputs[0]) | lanes(operation.inputs[1]) | lanes(operation.inputs[2]));
    clear(operation.result, active & ~tainted);
    if (tainted != 0 && isa::takes_floats(isa::info(operation.instruction->opcode).domain)) {
        spread_over_result(operation, tainted);
        return;
    }
    for (const unsigned lane : EachLane(tainted)) {
        TaintedOperands operands;
        Taint result;
        for (std::size_t position = 0; position < operation.operands.size(); ++position) {
            const Taint taint = get(operation.operands[position], lane);
            operands.values[position] = registers.get(operation.operands[position], lane);
            operands.taints[position] = taint.bits;
            result = taint.bits != 0 && (result.bits == 0 || result.is_made_up) ? taint : result;
        }
        result.bits = tainted_result_bits(*operation.instruction, operands) &
                      isa::value_mask(operation.instruction->results[0].type);
        set(operation.result, lane, result);
    }
}

} // namespace stagesim::sim::machine
