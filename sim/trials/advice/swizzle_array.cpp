#include "sim/trials/advice/bank_conflicts.hpp"

#include <fmt/format.h>

// Bank conflicts of `ldmatrix`: let the pieces of each row change places, which takes no further memory.
namespace stagesim::sim::advice {
namespace {

/// Eight pieces fill the banks once.
constexpr unsigned span_bytes = core_rows * core_row_bytes;
constexpr unsigned longest_row_tried = 512;

Variant swizzle(const Program& plain, const Aliasing& aliasing, ArrayId id, unsigned row_bytes) {
    const Array& array = plain.arrays[id];
    Program program = plain;
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        if (has_lane_addresses(instruction) && aliasing.array(instruction.operands[0]) == &array) {
            const Value offset = offset_into(id, instruction, emitter);
            const Value row = emitter.binary(Opcode::shift_right_unsigned, offset,
                                             std::countr_zero(row_bytes / core_row_bytes));
            const Value change = emitter.binary(Opcode::bit_and, row, span_bytes - core_row_bytes);
            instruction.operands[0] = emitter.element_address(
                Value::address(id), emitter.binary(Opcode::bit_xor, offset, change), 1);
            instruction.attributes.offset = 0;
            instruction.bounds.clear();
        }
        emitter.append(std::move(instruction));
    });
    const unsigned piece = core_row_bytes / array.element.bytes;
    std::string message = fmt::format("Swizzle {0}: keep its element number i at i ^ (i / {1} % 8{2}), so "
                                      "that the eight rows of a matrix lie on different banks.",
                                      array.name, row_bytes / array.element.bytes,
                                      piece == 1 ? "" : fmt::format(" * {}", piece));
    return {std::move(message), std::move(program)};
}

} // namespace

Ideas swizzle_array(const Situation& situation) {
    const Program program = with_plain_addresses(situation);
    const Aliasing aliasing(program, situation.device.lowering);
    Ideas ideas;
    for (const Conflicts& conflicts : find_conflicts(situation, program, aliasing)) {
        const Array& array = program.arrays[conflicts.array];
        if (!conflicts.has_matrix_accesses || array.element.bytes == 0 ||
            core_row_bytes % array.element.bytes != 0) {
            continue;
        }
        Idea& idea = ideas.emplace_back(Idea{.location = situation.place(array.location)});
        for (unsigned row_bytes = span_bytes; row_bytes <= longest_row_tried; row_bytes *= 2) {
            idea.variants.push_back(swizzle(program, aliasing, conflicts.array, row_bytes));
        }
    }
    return ideas;
}

} // namespace stagesim::sim::advice
