#include "sim/timing/lowering/optimizer/simplify.hpp"
#include "sim/timing/lowering/target/passes.hpp"

// As nvcc does it: an estimate in floats, one Newton step in integers, and two corrections. It is exact for
// all operands.
namespace stagesim::sim::lowering {
namespace {

/// Adding this to a float's bits multiplies the float by 2^32 and subtracts two units in the last place.
constexpr std::int64_t scale_and_round_down = (std::int64_t{32} << 23) - 2;

/// A little under 2^32 / divisor.
Value reciprocal_of(Program& program, Value divisor, Emitter& emitter) {
    const Value rounded_up = program.add_register(Type::f32);
    const Value inverse = program.add_register(Type::f32);
    emitter.append({Opcode::unsigned_to_float, {rounded_up}, {divisor}, {.rounding = Rounding::up}});
    emitter.append({Opcode::float_divide, {inverse}, {Value::f32(1), rounded_up}, {.is_approximate = true}});
    const Value scaled =
        emitter.binary(Opcode::add, emitter.convert(inverse, Type::i32), scale_and_round_down);
    const Value estimate =
        emitter.emit(Opcode::float_to_unsigned, Type::i32, {emitter.convert(scaled, Type::f32)});
    const Value error =
        emitter.binary(Opcode::multiply, estimate, emitter.binary(Opcode::subtract, Value::i32(0), divisor));
    return emitter.binary(Opcode::add, estimate,
                          emitter.binary(Opcode::multiply_high_unsigned, estimate, error));
}

struct Division {
    Value quotient;
    Value remainder;
};

Division unsigned_division(Program& program, Value dividend, Value divisor, Emitter& emitter) {
    const Value negated = emitter.binary(Opcode::subtract, Value::i32(0), divisor);
    Value quotient =
        emitter.binary(Opcode::multiply_high_unsigned, dividend, reciprocal_of(program, divisor, emitter));
    Value remainder =
        emitter.binary(Opcode::add, dividend, emitter.binary(Opcode::multiply, quotient, negated));
    for (int correction = 0; correction < 2; ++correction) {
        const Value is_short = emitter.compare(Opcode::less_equal_unsigned, divisor, remainder);
        quotient = emitter.select(is_short, emitter.binary(Opcode::add, quotient, 1), quotient);
        remainder = emitter.select(is_short, emitter.binary(Opcode::add, remainder, negated), remainder);
    }
    return {quotient, remainder};
}

Value expanded(Program& program, const Instruction& division, Emitter& emitter) {
    const Value dividend = division.operands[0];
    const Value divisor = division.operands[1];
    const Value zero = Value::i32(0);
    const bool is_signed = info(division.opcode).domain == Domain::signed_integer;
    const bool is_remainder =
        division.opcode == Opcode::remainder_signed || division.opcode == Opcode::remainder_unsigned;
    const auto magnitude = [&](Value value) {
        return is_signed ? emitter.emit(Opcode::absolute, Type::i32, {value}) : value;
    };
    const Value dividend_size = magnitude(dividend);
    const auto [quotient, remainder] = unsigned_division(program, dividend_size, magnitude(divisor), emitter);
    Value result = is_remainder ? remainder : quotient;
    if (is_signed) {
        const Value sign = is_remainder ? dividend : emitter.binary(Opcode::bit_xor, dividend, divisor);
        const Value is_negative = emitter.compare(Opcode::less_signed, sign, zero);
        result = emitter.select(is_negative, emitter.binary(Opcode::subtract, zero, result), result);
    }
    return emitter.select(emitter.compare(Opcode::equal, divisor, zero), zero, result);
}

} // namespace

void expand_divisions(Program& program, const LoweringOptions& /*options*/) {
    bool has_expanded = false;
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        if (info(instruction.opcode).unit == Unit::divide && instruction.results[0].type == Type::i32) {
            emitter.assign(instruction.results[0], expanded(program, instruction, emitter));
            has_expanded = true;
        } else {
            emitter.append(std::move(instruction));
        }
    });
    if (has_expanded) {
        simplify(program);
    }
}

} // namespace stagesim::sim::lowering
