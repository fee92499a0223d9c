#include "sim/execution/taints.hpp"

#include "isa/program/evaluate.hpp"

namespace stagesim::sim {
namespace {

constexpr std::uint64_t byte_ones = 0xff;

std::uint64_t bytes_to_bits(std::uint8_t bytes) {
    std::uint64_t bits = 0;
    for (const unsigned byte : EachLane(bytes)) {
        bits |= byte_ones << (8 * byte);
    }
    return bits;
}

/// The bytes in which every bit is set.
std::uint8_t full_bytes(std::uint64_t bits) {
    std::uint8_t bytes = 0;
    for (unsigned byte = 0; byte < sizeof bits; ++byte) {
        bytes |= (bits >> (8 * byte) & byte_ones) == byte_ones ? 1U << byte : 0;
    }
    return bytes;
}

struct TaintedOperands {
    std::array<std::uint64_t, 3> values{};
    std::array<std::uint8_t, 3> bytes{};
    std::array<std::uint8_t, 3> masked{};

    /// The bytes of one operand that were written, and hold all ones after `flip`.
    std::uint8_t written_ones(unsigned side, std::uint64_t flip = 0) const {
        return full_bytes(values[side] ^ flip) & ~bytes[side];
    }
};

/// A written byte of zeros settles a byte of an `and`, and one of ones that of an `or`.
std::uint8_t bitwise_taint(const isa::Instruction& instruction, const TaintedOperands& operands) {
    const std::uint8_t either = operands.bytes[0] | operands.bytes[1];
    if (instruction.opcode == isa::Opcode::bit_and) {
        constexpr std::uint64_t ones = ~std::uint64_t{0};
        return either & ~operands.written_ones(0, ones) & ~operands.written_ones(1, ones);
    }
    const std::uint64_t unused_bits = ~isa::value_mask(instruction.results[0].type);
    const std::uint8_t settled =
        operands.written_ones(0, unused_bits) | operands.written_ones(1, unused_bits);
    const std::uint8_t filled_in =
        (operands.masked[0] & ~operands.bytes[1]) | (operands.masked[1] & ~operands.bytes[0]);
    return either & ~settled & ~filled_in;
}

/// The bytes in which an `and` with a written operand clears some bits.
std::uint8_t masked_bytes(const isa::Instruction& instruction, const TaintedOperands& operands) {
    if (instruction.opcode != isa::Opcode::bit_and || instruction.results[0].type == isa::Type::predicate) {
        return 0;
    }
    return (operands.bytes[0] ^ operands.bytes[1]) & ~operands.written_ones(0) & ~operands.written_ones(1);
}

std::uint8_t tainted_result_bytes(const isa::Instruction& instruction, const TaintedOperands& operands) {
    using isa::Opcode;
    const auto& [values, bytes, masked] = operands;
    constexpr std::uint8_t everything = byte_ones;
    switch (instruction.opcode) {
    case Opcode::move:
    case Opcode::bitcast:
    case Opcode::resize_unsigned:
        return bytes[0];
    case Opcode::select:
        return bytes[0] != 0 ? everything : bytes[values[0] != 0 ? 1 : 2];
    case Opcode::bit_xor:
        return bytes[0] | bytes[1];
    case Opcode::bit_and:
    case Opcode::bit_or:
        return bitwise_taint(instruction, operands);
    case Opcode::multiply:
        return (bytes[0] == 0 && values[0] == 0) || (bytes[1] == 0 && values[1] == 0) ? 0 : everything;
    case Opcode::resize_signed:
    case Opcode::shift_left:
    case Opcode::shift_right_signed:
    case Opcode::shift_right_unsigned: {
        // The unwritten bits move just as the value's do.
        const std::array moved{bytes_to_bits(bytes[0]) & isa::value_mask(instruction.operands[0].type),
                               values[1]};
        return bytes[1] != 0 ? everything : ~full_bytes(~isa::evaluate(instruction, moved));
    }
    default:
        return everything;
    }
}

} // namespace

Taints::ByLane& Taints::details_of(Slot slot) {
    std::unique_ptr<ByLane>& details = details_[slot.number];
    if (!details) {
        details = std::make_unique<ByLane>();
    }
    return *details;
}

void Taints::set(Slot slot, unsigned lane, const Taint& taint) {
    if (taint.bytes == 0) {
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

/// The short cut for floats, where any unwritten byte spoils the whole result.
void Taints::spread_over_result(const Decoded& operation, LaneMask tainted) {
    const std::uint8_t bytes = all_bytes_of(operation.instruction->results[0].type);
    ByLane& result = details_of(operation.result);
    LaneMask left = tainted;
    for (const Slot operand : operation.operands) {
        for (const unsigned lane : EachLane(left & lanes(operand))) {
            result[lane] = (*details_[operand.number])[lane];
            result[lane].bytes = bytes;
        }
        left &= ~lanes(operand);
    }
    set_lanes(operation.result, lanes(operation.result) | tainted);
}

void Taints::propagate(const Decoded& operation, const Registers& registers, LaneMask active) {
    const LaneMask tainted =
        active & (lanes(operation.inputs[0]) | lanes(operation.inputs[1]) | lanes(operation.inputs[2]));
    clear(operation.result, active & ~tainted);
    if (tainted != 0 && isa::info(operation.instruction->opcode).domain >= isa::Domain::floating) {
        spread_over_result(operation, tainted);
        return;
    }
    for (const unsigned lane : EachLane(tainted)) {
        TaintedOperands operands;
        Taint result;
        for (std::size_t position = 0; position < operation.operands.size(); ++position) {
            const Taint taint = get(operation.operands[position], lane);
            operands.values[position] = registers.get(operation.operands[position], lane);
            operands.bytes[position] = taint.bytes;
            operands.masked[position] = taint.masked;
            result = result.bytes == 0 ? taint : result;
        }
        result.bytes = tainted_result_bytes(*operation.instruction, operands) &
                       all_bytes_of(operation.instruction->results[0].type);
        result.masked = masked_bytes(*operation.instruction, operands) & result.bytes;
        set(operation.result, lane, result);
    }
}

} // namespace stagesim::sim
