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

bool translate_integer_pairs(Translation& instruction) {
    const std::string_view name = instruction.name();
    const bool has_pairs = name == "add" || name == "min" || name == "max";
    const std::optional<bool> is_signed =
        has_pairs ? instruction.take<bool>({{"s16x2", true}, {"u16x2", false}}) : std::nullopt;
    if (!is_signed) {
        return false;
    }
    Opcode opcode = Opcode::add;
    if (name == "min") {
        opcode = *is_signed ? Opcode::minimum_signed : Opcode::minimum_unsigned;
    } else if (name == "max") {
        opcode = *is_signed ? Opcode::maximum_signed : Opcode::maximum_unsigned;
    }
    const bool drops_negatives = name != "add" && *is_signed && instruction.take("relu");
    const auto half_of_result = [&](bool is_upper) {
        const auto source = [&](std::size_t position) {
            const Value pair = instruction.source(position, Type::i32);
            return instruction.convert(is_upper ? instruction.compute(Opcode::shift_right_unsigned,
                                                                      {pair, Value::i32(half_word_bits)})
                                                : pair,
                                       Type::i16);
        };
        Value half = instruction.emit(opcode, Type::i16, {source(1), source(2)}, {.is_paired = is_upper});
        if (drops_negatives) {
            half = instruction.emit(Opcode::maximum_signed, Type::i16, {half, Value::immediate(Type::i16, 0)},
                                    {.is_paired = true});
        }
        return instruction.convert(half, Type::i32);
    };
    const Value lower = half_of_result(false);
    const Value upper =
        instruction.compute(Opcode::shift_left, {half_of_result(true), Value::i32(half_word_bits)});
    instruction.write(instruction.operand(0), instruction.compute(Opcode::bit_or, {lower, upper}));
    return true;
}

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
