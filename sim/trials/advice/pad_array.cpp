#include "sim/trials/advice/bank_conflicts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

// Bank conflicts: leave a gap after each row of a local array, so that a column lies on different banks.
namespace stagesim::sim::advice {
namespace {

struct Padding {
    ArrayId array = 0;
    std::int64_t row_bytes = 0;
    std::int64_t gap_bytes = 0;

    std::int64_t moved(std::int64_t offset) const { return offset + offset / row_bytes * gap_bytes; }
};

/// Pads a multidimensional array as if its declaration had longer rows, by rescaling strides and constant
/// offsets.
Variant lengthen_rows(const Program& unpadded, const Aliasing& aliasing, const Padding& padding) {
    const Array& original = unpadded.arrays[padding.array];
    Program program = unpadded;
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        std::vector<Value>& operands = instruction.operands;
        const bool is_inside = !operands.empty() && operands[0].type == Type::pointer &&
                               aliasing.array(operands[0]) == &original;
        if (is_inside && instruction.opcode == Opcode::element_address) {
            if (operands[1].is_immediate()) {
                operands[2] = Value::i64(signed_value(operands[1]) * signed_value(operands[2]));
                operands[1] = Value::i32(1);
            }
            operands[2] = Value::i64(padding.moved(signed_value(operands[2])));
        } else if (is_inside && is_access(instruction)) {
            instruction.attributes.offset = padding.moved(instruction.attributes.offset);
        }
        for (Value& operand : operands) {
            if (operand.is_immediate() && operand.type == Type::pointer &&
                array_of(operand.bits) == padding.array) {
                operand = Value::address(padding.array, padding.moved(offset_of(operand.bits)));
            }
        }
        emitter.append(std::move(instruction));
    });
    Array& padded = program.arrays[padding.array];
    padded.bytes = padding.moved(static_cast<std::int64_t>(original.bytes));
    padded.shape.back() += padding.gap_bytes / original.element.bytes;
    std::string message =
        fmt::format("Declare {0}[{1}], not {0}[{2}], so that the cells of a column lie on different banks.",
                    original.name, fmt::join(padded.shape, "]["), fmt::join(original.shape, "]["));
    return {std::move(message), std::move(program)};
}

/// Pads a flat array by making each access compute `i + i / row`. The row size must be a power of two.
Variant spread_indices(const Program& unpadded, const Aliasing& aliasing, const Padding& padding) {
    const Array& original = unpadded.arrays[padding.array];
    Program program = unpadded;
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        if (has_lane_addresses(instruction) && aliasing.array(instruction.operands[0]) == &original) {
            Value& pointer = instruction.operands[0];
            const Value offset = offset_into(padding.array, instruction, emitter);
            const Value row = emitter.binary(Opcode::shift_right_unsigned, offset,
                                             std::countr_zero(static_cast<std::uint64_t>(padding.row_bytes)));
            pointer = emitter.element_address(pointer, row, padding.gap_bytes);
        }
        emitter.append(std::move(instruction));
    });
    Array& padded = program.arrays[padding.array];
    const std::uint32_t element = original.element.bytes;
    padded.bytes = padding.moved(static_cast<std::int64_t>(original.bytes));
    padded.shape = {padded.bytes / element};
    const std::int64_t gap = padding.gap_bytes / element;
    std::string message = fmt::format(
        "Declare {0}[{1}], and write {0}[i + i / {2}{3}] for each {0}[i], so that strided accesses lie "
        "on different banks.",
        original.name, padded.shape[0], padding.row_bytes / element,
        gap == 1 ? "" : fmt::format(" * {}", gap));
    return {std::move(message), std::move(program)};
}

Idea padding_idea(const Situation& situation, const Program& program, const Aliasing& aliasing,
                  const Conflicts& conflicts) {
    const ArrayId id = conflicts.array;
    const Array& array = program.arrays[id];
    Idea idea{.location = situation.place(array.location),
              .hint = fmt::format("Accesses to '{}' conflict on the banks. Pad its rows, or let neighbouring "
                                  "work-items take neighbouring elements.",
                                  array.name)};
    if (array.storage != Array::Storage::declared || array.shape.empty() || array.element.bytes == 0) {
        return idea;
    }
    const devices::Device& device = situation.device;
    const std::int64_t gap =
        std::lcm(array.element.bytes, std::max(conflicts.alignment, device.local_bank_bytes));
    // Also try twice the gap or row size, which is needed if one wavefront spans two rows.
    for (const std::int64_t factor : {1, 2}) {
        const std::int64_t bank_row = factor * device.local_banks * device.local_bank_bytes;
        if (array.shape.size() > 1) {
            const auto row = static_cast<std::int64_t>(array.shape.back() * array.element.bytes);
            idea.variants.push_back(lengthen_rows(program, aliasing, {id, row, factor * gap}));
        } else if (bank_row % array.element.bytes == 0) {
            idea.variants.push_back(spread_indices(program, aliasing, {id, bank_row, gap}));
        }
    }
    return idea;
}

} // namespace

Ideas pad_array(const Situation& situation) {
    const Program program = with_plain_addresses(situation);
    const Aliasing aliasing(program, situation.device.lowering);
    Ideas ideas;
    for (const Conflicts& conflicts : find_conflicts(situation, program, aliasing)) {
        Idea& idea = ideas.emplace_back(padding_idea(situation, program, aliasing, conflicts));
        if (!situation.matters({Stall::bank_conflict, Stall::local_queue})) {
            idea.hint.clear();
        }
    }
    return ideas;
}

} // namespace stagesim::sim::advice
