#include "isa/frontends/ptx/instructions.hpp"

#include <array>

namespace stagesim::isa::ptx {
namespace {

Value like(Value model, std::int64_t bits) {
    return Value::immediate(model.type, bits);
}

Value inverse(Emitter& emitter, Value value) {
    return emitter.compute(Opcode::bit_xor, {value, like(value, -1)});
}

Value only_bits(Emitter& emitter, Value value, std::uint32_t mask) {
    return value.is_immediate() ? like(value, value.bits & mask)
                                : emitter.compute(Opcode::bit_and, {value, like(value, mask)});
}

/// In PTX, a shift by the width or more shifts out every bit, whereas the ISA's count wraps.
Value clamped_shift(Emitter& emitter, Opcode opcode, Value value, Value count) {
    const Value last_bit = like(count, bits_of(value.type) - 1);
    if (count.is_immediate() && count.bits <= last_bit.bits) {
        return emitter.compute(opcode, {value, like(value, count.bits)});
    }
    if (opcode == Opcode::shift_right_signed) {
        const Value clamped = emitter.compute(Opcode::minimum_unsigned, {count, last_bit});
        return emitter.compute(opcode, {value, emitter.convert(clamped, value.type)});
    }
    const Value in_range = emitter.compare(Opcode::less_equal_unsigned, count, last_bit);
    const Value shifted = emitter.compute(opcode, {value, emitter.convert(count, value.type)});
    return emitter.compute(Opcode::select, {in_range, shifted, like(value, 0)});
}

Value low_ones(Emitter& emitter, Type type, Value count) {
    return inverse(emitter, clamped_shift(emitter, Opcode::shift_left, Value::immediate(type, -1), count));
}

/// The bits of `ones` where the mask is set, and those of `zeros` elsewhere.
Value blend(Emitter& emitter, Value mask, Value ones, Value zeros) {
    const Value differences = emitter.compute(Opcode::bit_xor, {ones, zeros});
    return emitter.compute(Opcode::bit_xor, {zeros, emitter.compute(Opcode::bit_and, {differences, mask})});
}

/// Operands 1 and 2 as the low and the high half of 64 bits.
Value joined_words(Translation& instruction) {
    const Value low = instruction.convert(instruction.source(1, Type::i32), Type::i64);
    const Value high = instruction.convert(instruction.source(2, Type::i32), Type::i64);
    return instruction.compute(Opcode::bit_or,
                               {low, instruction.compute(Opcode::shift_left, {high, Value::i64(32)})});
}

template <Opcode opcode>
void logic(Translation& instruction) {
    const Type type = integer_like(instruction.take_type().type);
    instruction.append(opcode, {instruction.result(0, type)},
                       {instruction.source(1, type), instruction.source(2, type)});
}

void invert(Translation& instruction) {
    const Value value = instruction.source(1, integer_like(instruction.take_type().type));
    instruction.write(instruction.operand(0), inverse(instruction, value));
}

void logical_not(Translation& instruction) {
    const Value value = instruction.source(1, instruction.take_integer_type().type);
    instruction.write(instruction.operand(0), instruction.compare(Opcode::equal, value, like(value, 0)));
}

/// Computes the function of `inputs` with this truth table. The first input selects the table's upper half.
Value look_up(Emitter& emitter, std::span<const Value> inputs, std::uint64_t table) {
    if (inputs.empty()) {
        return Value::i32((table & 1) != 0 ? -1 : 0);
    }
    const Value if_clear = look_up(emitter, inputs.subspan(1), table);
    const Value if_set = look_up(emitter, inputs.subspan(1), table >> (1U << (inputs.size() - 1)));
    return if_set == if_clear ? if_set : blend(emitter, inputs.front(), if_set, if_clear);
}

void logic_of_three(Translation& instruction) {
    instruction.skip({"b32"});
    const std::array inputs{instruction.source(1, Type::i32), instruction.source(2, Type::i32),
                            instruction.source(3, Type::i32)};
    const Value table = instruction.source(4, Type::i32);
    if (!table.is_immediate()) {
        instruction.fail("needs a constant truth table");
    }
    instruction.write(instruction.operand(0), look_up(instruction, inputs, table.bits));
}

void shift(Translation& instruction) {
    const DataType type = instruction.take_integer_type();
    const Opcode right = type.is_signed ? Opcode::shift_right_signed : Opcode::shift_right_unsigned;
    const Value value = instruction.source(1, type.type);
    const Value count = instruction.source(2, Type::i32);
    instruction.write(
        instruction.operand(0),
        clamped_shift(instruction, instruction.name() == "shl" ? Opcode::shift_left : right, value, count));
}

void funnel_shift(Translation& instruction) {
    instruction.skip({"b32"});
    const bool is_left =
        instruction.require(instruction.take<bool>({{"l", true}, {"r", false}}), "a direction");
    const bool wraps =
        instruction.require(instruction.take<bool>({{"wrap", true}, {"clamp", false}}), "a mode");
    const Value asked = instruction.source(3, Type::i32);
    Value count = wraps ? only_bits(instruction, asked, 31)
                        : instruction.compute(Opcode::minimum_unsigned, {asked, Value::i32(32)});
    if (is_left) {
        count = instruction.compute(Opcode::subtract, {Value::i32(32), count});
    }
    const Value shifted = instruction.compute(
        Opcode::shift_right_unsigned, {joined_words(instruction), instruction.convert(count, Type::i64)});
    instruction.write(instruction.operand(0), instruction.convert(shifted, Type::i32));
}

template <Opcode opcode>
void bit_function(Translation& instruction) {
    const Type type = instruction.take_integer_type().type;
    instruction.append(opcode, {instruction.result(0, type)}, {instruction.source(1, type)});
}

void find_highest_bit(Translation& instruction) {
    const DataType type = instruction.take_integer_type();
    const unsigned last_bit = bits_of(type.type) - 1;
    Value value = instruction.source(1, type.type);
    if (type.is_signed) {
        const Value sign = instruction.compute(Opcode::shift_right_signed, {value, like(value, last_bit)});
        value = instruction.compute(Opcode::bit_xor, {value, sign});
    }
    const Value zeros = instruction.convert(instruction.compute(Opcode::leading_zeros, {value}), Type::i32);
    if (instruction.take("shiftamt")) {
        const Value is_zero = instruction.compare(Opcode::equal, value, like(value, 0));
        instruction.append(Opcode::select, {instruction.result(0, Type::i32)},
                           {is_zero, Value::i32(-1), zeros});
    } else {
        instruction.append(Opcode::subtract, {instruction.result(0, Type::i32)},
                           {Value::i32(last_bit), zeros});
    }
}

Value field_bound(Translation& instruction, std::size_t position) {
    return only_bits(instruction, instruction.source(position, Type::i32), 0xff);
}

void extract_field(Translation& instruction) {
    const DataType type = instruction.take_integer_type();
    const Opcode right = type.is_signed ? Opcode::shift_right_signed : Opcode::shift_right_unsigned;
    const Value value = instruction.source(1, type.type);
    const Value lowered = clamped_shift(instruction, right, value, field_bound(instruction, 2));
    const Value mask = low_ones(instruction, type.type, field_bound(instruction, 3));
    Value field = instruction.compute(Opcode::bit_and, {lowered, mask});
    if (type.is_signed) {
        const Value below_sign = instruction.compute(Opcode::shift_right_unsigned, {mask, like(mask, 1)});
        const Value sign = instruction.compute(Opcode::bit_xor, {mask, below_sign});
        field = instruction.compute(Opcode::subtract,
                                    {instruction.compute(Opcode::bit_xor, {field, sign}), sign});
    }
    instruction.write(instruction.operand(0), field);
}

void insert_field(Translation& instruction) {
    const Type type = instruction.take_integer_type().type;
    const Value start = field_bound(instruction, 3);
    const Value ones = low_ones(instruction, type, field_bound(instruction, 4));
    const Value mask = clamped_shift(instruction, Opcode::shift_left, ones, start);
    const Value field = clamped_shift(instruction, Opcode::shift_left, instruction.source(1, type), start);
    instruction.write(instruction.operand(0), blend(instruction, mask, field, instruction.source(2, type)));
}

/// Each four bits of the selector choose one of eight bytes, and whether to replicate that byte's sign.
void permute_bytes(Translation& instruction) {
    instruction.skip({"b32"});
    const Value bytes = joined_words(instruction);
    const Value selectors = instruction.convert(instruction.source(3, Type::i32), Type::i64);
    Value permuted = Value::i32(0);
    for (int byte = 0; byte < 4; ++byte) {
        const Value selector =
            instruction.compute(Opcode::shift_right_unsigned, {selectors, Value::i64(4 * byte)});
        const Value start =
            instruction.compute(Opcode::multiply, {only_bits(instruction, selector, 7), Value::i64(8)});
        const Value chosen =
            instruction.convert(instruction.compute(Opcode::shift_right_unsigned, {bytes, start}), Type::i8);
        const Value sign = instruction.compute(Opcode::shift_right_signed, {chosen, like(chosen, 7)});
        const Value wants_sign = instruction.convert(only_bits(instruction, selector, 8), Type::predicate);
        const Value part =
            instruction.convert(instruction.compute(Opcode::select, {wants_sign, sign, chosen}), Type::i32);
        const Value placed = instruction.compute(Opcode::shift_left, {part, Value::i32(8 * byte)});
        permuted = instruction.compute(Opcode::bit_or, {permuted, placed});
    }
    instruction.write(instruction.operand(0), permuted);
}

} // namespace

RuleTable bit_rules() {
    static constexpr auto rules = std::to_array<Rule>({
        {"and", logic<Opcode::bit_and>},
        {"or", logic<Opcode::bit_or>},
        {"xor", logic<Opcode::bit_xor>},
        {"not", invert},
        {"cnot", logical_not},
        {"lop3", logic_of_three},
        {"shl", shift},
        {"shr", shift},
        {"shf", funnel_shift},
        {"popc", bit_function<Opcode::population_count>},
        {"clz", bit_function<Opcode::leading_zeros>},
        {"brev", bit_function<Opcode::reverse_bits>},
        {"bfind", find_highest_bit},
        {"bfe", extract_field},
        {"bfi", insert_field},
        {"prmt", permute_bytes},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
