#include "isa/frontends/ptx/instructions.hpp"

#include <array>

namespace stagesim::isa::ptx {
namespace {

constexpr unsigned half_word_bits = 16;

std::vector<Value> three_words(Translation& instruction) {
    return {instruction.source(1, Type::i32), instruction.source(2, Type::i32),
            instruction.source(3, Type::i32)};
}

/// Whether the next type is `.s32` rather than `.u32`.
bool take_signedness(Translation& instruction) {
    return instruction.require(instruction.take<bool>({{"s32", true}, {"u32", false}}), "a 32-bit type");
}

void permute(Translation& instruction) {
    instruction.skip({"b32"});
    instruction.append(Opcode::permute_bytes, {instruction.result(0, Type::i32)}, three_words(instruction));
}

void add_distance(Translation& instruction) {
    const Opcode opcode = take_signedness(instruction) ? Opcode::sad_signed : Opcode::sad_unsigned;
    instruction.append(opcode, {instruction.result(0, Type::i32)}, three_words(instruction));
}

void dot_product_of_four(Translation& instruction) {
    const bool is_left_signed = take_signedness(instruction);
    const bool is_right_signed = take_signedness(instruction);
    std::vector<Value> operands = three_words(instruction);
    Opcode opcode = is_left_signed ? Opcode::dot4_signed : Opcode::dot4_unsigned;
    if (is_left_signed != is_right_signed) {
        opcode = Opcode::dot4_mixed;
        if (is_right_signed) {
            std::swap(operands[0], operands[1]);
        }
    }
    instruction.append(opcode, {instruction.result(0, Type::i32)}, std::move(operands));
}

void dot_product_of_two(Translation& instruction) {
    const bool is_high =
        instruction.require(instruction.take<bool>({{"hi", true}, {"lo", false}}), ".lo or .hi");
    const bool is_signed = take_signedness(instruction);
    if (take_signedness(instruction) != is_signed) {
        instruction.fail("is supported only with two types of the same sign");
    }
    std::vector<Value> operands = three_words(instruction);
    if (is_high) {
        operands[1] =
            instruction.compute(Opcode::shift_right_unsigned, {operands[1], Value::i32(half_word_bits)});
    }
    instruction.append(is_signed ? Opcode::dot2_signed : Opcode::dot2_unsigned,
                       {instruction.result(0, Type::i32)}, std::move(operands));
}

void distances_of_bytes(Translation& instruction) {
    // The types of the result and of both sources.
    for (int type = 0; type < 3; ++type) {
        if (!instruction.take("u32")) {
            instruction.fail("is supported only as .u32.u32.u32");
        }
    }
    std::vector<Value> operands = three_words(instruction);
    const bool adds = instruction.take("add");
    operands.resize(adds ? 3 : 2);
    instruction.append(adds ? Opcode::sad_bytes : Opcode::byte_distances, {instruction.result(0, Type::i32)},
                       std::move(operands));
}

} // namespace

RuleTable packed_rules() {
    static constexpr auto rules = std::to_array<Rule>({
        {"prmt", permute},
        {"sad", add_distance},
        {"dp4a", dot_product_of_four},
        {"dp2a", dot_product_of_two},
        {"vabsdiff4", distances_of_bytes},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
