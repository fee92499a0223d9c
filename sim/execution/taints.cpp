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
};

/// A defined 0 settles a bit of an `and`, and a defined 1 that of an `or`. A byte with any settled bit counts
/// as written, or setting one bit-field beside unwritten ones would raise a false alarm.
std::uint8_t bitwise_taint(const isa::Instruction& instruction, const TaintedOperands& operands) {
    const std::uint64_t flip = instruction.opcode == isa::Opcode::bit_or ? ~std::uint64_t{0} : 0;
    const std::uint64_t unused_bits = ~isa::value_mask(instruction.results[0].type);
    const auto leaves_open = [&](unsigned side) {
        return operands.bytes[side] | full_bytes((operands.values[side] ^ flip) | unused_bits);
    };
    return (operands.bytes[0] | operands.bytes[1]) & leaves_open(0) & leaves_open(1);
}

std::uint8_t tainted_result_bytes(const isa::Instruction& instruction, const TaintedOperands& operands) {
    using isa::Opcode;
    const auto& [values, bytes] = operands;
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

void Taints::set(Slot slot, unsigned lane, const Taint& taint) {
    if (taint.bytes == 0) {
        clear(slot, lane_bit(lane));
        return;
    }
    auto& detail = details_[slot.number];
    if (!detail) {
        detail = std::make_unique<std::array<Taint, most_lanes>>();
    }
    (*detail)[lane] = taint;
    set_lanes(slot, lanes(slot) | lane_bit(lane));
}

void Taints::clear() {
    if (any()) {
        std::ranges::fill(lanes_, 0);
        tainted_slots_ = 0;
    }
}

void Taints::propagate(const Decoded& operation, const Registers& registers, LaneMask active) {
    const LaneMask tainted =
        active & (lanes(operation.inputs[0]) | lanes(operation.inputs[1]) | lanes(operation.inputs[2]));
    clear(operation.result, active & ~tainted);
    for (const unsigned lane : EachLane(tainted)) {
        TaintedOperands operands;
        Taint result;
        for (std::size_t position = 0; position < operation.operands.size(); ++position) {
            const Taint taint = get(operation.operands[position], lane);
            operands.values[position] = registers.get(operation.operands[position], lane);
            operands.bytes[position] = taint.bytes;
            result = result.bytes == 0 ? taint : result;
        }
        result.bytes = tainted_result_bytes(*operation.instruction, operands) &
                       all_bytes_of(operation.instruction->results[0].type);
        set(operation.result, lane, result);
    }
}

} // namespace stagesim::sim
