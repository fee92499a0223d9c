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
    const Value low = instruction.source(1, Type::i32);
    const Value high = instruction.source(2, Type::i32);
    const Value count = instruction.source(3, Type::i32);
    Value shifted = instruction.compute(is_left ? Opcode::funnel_shift_left : Opcode::funnel_shift_right,
                                        {low, high, count});
    if (!wraps) {
        const Value is_short =
            instruction.compare(Opcode::less_unsigned, count, Value::i32(bits_of(Type::i32)));
        shifted = instruction.compute(Opcode::select, {is_short, shifted, is_left ? low : high});
    }
    instruction.write(instruction.operand(0), shifted);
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
    });
    return rules;
}

} // namespace stagesim::isa::ptx
