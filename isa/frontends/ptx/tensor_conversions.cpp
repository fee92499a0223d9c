#include "isa/frontends/ptx/instructions.hpp"

// Conversions to and from the numbers that only tensor cores compute with.
namespace stagesim::isa::ptx {
namespace {

constexpr unsigned float_fraction_bits = 23;
constexpr unsigned float_bias = 127;
constexpr std::uint32_t float_magnitude = 0x7fffffff;
constexpr std::uint32_t float_infinity = 0x7f800000;
constexpr unsigned byte_bits = 8;
constexpr std::uint32_t byte_sign = 0x80;
/// Also the NaN of both formats.
constexpr std::uint32_t byte_magnitude = 0x7f;

struct ByteFloat {
    unsigned fraction_bits = 0;
    unsigned bias = 0;
    float largest = 0;
};

constexpr ByteFloat e4m3{3, 7, 448};
constexpr ByteFloat e5m2{2, 15, 57'344};

/// Integer arithmetic on words, with a constant as the second operand.
Value with_constant(Emitter& emitter, Opcode opcode, Value word, std::uint32_t constant) {
    return emitter.compute(opcode, {word, Value::i32(constant)});
}

/// What to add before the lowest bits are dropped, to round to nearest even.
Value even_rounding(Emitter& emitter, Value bits, unsigned dropped) {
    const Value is_odd = with_constant(
        emitter, Opcode::bit_and, with_constant(emitter, Opcode::shift_right_unsigned, bits, dropped), 1);
    return with_constant(emitter, Opcode::add, is_odd, (1U << (dropped - 1)) - 1);
}

void convert_to_tf32(Translation& instruction) {
    constexpr unsigned dropped = 13;
    const Value bits = instruction.source(1, Type::i32);
    Value increment = Value::i32(0);
    if (instruction.take("rna")) {
        increment = Value::i32(1U << (dropped - 1));
    } else if (instruction.take("rn")) {
        increment = even_rounding(instruction, bits, dropped);
    } else if (!instruction.take("rz")) {
        instruction.fail("needs .rna, .rn or .rz");
    }
    const Value rounded = with_constant(instruction, Opcode::bit_and,
                                        instruction.compute(Opcode::add, {bits, increment}), ~0U << dropped);
    const Value number = instruction.convert(bits, Type::f32);
    const Value is_number = instruction.compare(Opcode::float_equal, number, number);
    instruction.skip({"f32"});
    instruction.write(instruction.operand(0),
                      instruction.compute(Opcode::select, {is_number, rounded, Value::i32(float_magnitude)}));
}

/// Rounds to nearest even, and stops at the largest finite number. The result is a word.
Value to_byte_float(Emitter& emitter, Value number, ByteFloat format) {
    using enum Opcode;
    const Value bits = emitter.convert(number, Type::i32);
    const Value magnitude = with_constant(emitter, bit_and, bits, float_magnitude);
    const Value limited =
        with_constant(emitter, minimum_unsigned, magnitude, Value::f32(format.largest).bits);
    const unsigned dropped = float_fraction_bits - format.fraction_bits;
    const Value rounded =
        with_constant(emitter, shift_right_unsigned,
                      emitter.compute(add, {limited, even_rounding(emitter, limited, dropped)}), dropped);
    const Value normal =
        with_constant(emitter, subtract, rounded, (float_bias - format.bias) << format.fraction_bits);

    const float steps_in_one = 1U << (format.bias - 1 + format.fraction_bits);
    const Value steps =
        emitter.compute(float_multiply, {emitter.convert(limited, Type::f32), Value::f32(steps_in_one)});
    const Value subnormal = emitter.emit(float_to_unsigned, Type::i32, {emitter.compute(rint, {steps})});
    const Value is_subnormal = emitter.compare(
        less_unsigned, limited, Value::i32((float_bias - format.bias + 1) << float_fraction_bits));

    const Value sign = with_constant(
        emitter, bit_and, with_constant(emitter, shift_right_unsigned, bits, bits_of(Type::i32) - byte_bits),
        byte_sign);
    const Value code =
        emitter.compute(bit_or, {sign, emitter.compute(select, {is_subnormal, subnormal, normal})});
    return emitter.compute(select, {emitter.compare(less_unsigned, Value::i32(float_infinity), magnitude),
                                    Value::i32(byte_magnitude), code});
}

/// Takes the byte in the low bits of a word, and gives a half there.
Value from_byte_float(Emitter& emitter, Value word, ByteFloat format) {
    using enum Opcode;
    constexpr unsigned half_fraction_bits = 10;
    constexpr std::uint32_t half_nan = 0x7fff;
    const Value magnitude = with_constant(emitter, bit_and, word, byte_magnitude);
    const Value sign =
        with_constant(emitter, shift_left, with_constant(emitter, bit_and, word, byte_sign), byte_bits);
    const Value moved = emitter.compute(
        bit_or,
        {sign, with_constant(emitter, shift_left, magnitude, half_fraction_bits - format.fraction_bits)});
    if (format.bias == e5m2.bias) {
        return moved;
    }
    // The bits of the half 256, which makes up for the difference of the biases.
    constexpr Value scale = Value::immediate(Type::f16, 0x5c00);
    const Value scaled = emitter.convert(
        emitter.compute(float_multiply, {emitter.convert(moved, Type::f16), scale}), Type::i32);
    return emitter.compute(select, {emitter.compare(equal, magnitude, Value::i32(byte_magnitude)),
                                    Value::i32(half_nan), scaled});
}

void convert_byte_floats(Translation& instruction, ByteFloat format) {
    using enum Opcode;
    const unsigned half_bits = bits_of(Type::f16);
    instruction.skip({"rn"});
    const bool has_halves = instruction.take("f16x2");
    const bool narrows = instruction.take("satfinite");
    if (!has_halves && (!narrows || !instruction.take("f32"))) {
        instruction.fail("is supported from .f32 and .f16x2 with .satfinite, and to .f16x2");
    }
    const auto converted = [&](unsigned half) {
        if (!has_halves) {
            // The first source goes to the upper half.
            return to_byte_float(instruction, instruction.source(2 - half, Type::f32), format);
        }
        const Value part = with_constant(instruction, shift_right_unsigned, instruction.source(1, Type::i32),
                                         half * (narrows ? half_bits : byte_bits));
        return narrows ? to_byte_float(instruction,
                                       instruction.emit(resize_float, Type::f32,
                                                        {instruction.convert(part, Type::f16)}),
                                       format)
                       : from_byte_float(instruction, part, format);
    };
    const Value lower = converted(0);
    const Value upper = with_constant(instruction, shift_left, converted(1), narrows ? byte_bits : half_bits);
    instruction.write(instruction.operand(0), instruction.compute(bit_or, {lower, upper}));
}

} // namespace

bool translate_tensor_conversion(Translation& instruction) {
    if (instruction.name() != "cvt") {
        return false;
    }
    if (instruction.take("tf32")) {
        convert_to_tf32(instruction);
        return true;
    }
    const std::optional<ByteFloat> format = instruction.take<ByteFloat>({{"e4m3x2", e4m3}, {"e5m2x2", e5m2}});
    if (format) {
        convert_byte_floats(instruction, *format);
    }
    return format.has_value();
}

} // namespace stagesim::isa::ptx
