#include "isa/frontends/ptx/instructions.hpp"

#include <algorithm>
#include <array>

namespace stagesim::isa::ptx {
namespace {

constexpr unsigned half_bits = 16;
constexpr Value short_zero = Value::immediate(Type::i16, 0);
constexpr Value half_one = Value::immediate(Type::i16, 0x3c00);
constexpr Value bfloat_one = Value::immediate(Type::i16, 0x3f80);
constexpr Value bfloat_minus_one = Value::immediate(Type::i16, 0xbf80);
constexpr Value bfloat_sign = Value::immediate(Type::i16, 0x8000);

struct ShortType {
    bool is_bfloat = false;
    bool is_pair = false;
};

struct ShortOperation {
    std::string_view name;
    Opcode opcode;
    std::size_t sources;
};

constexpr auto short_operations = std::to_array<ShortOperation>({
    {"add", Opcode::float_add, 2},
    {"sub", Opcode::float_subtract, 2},
    {"mul", Opcode::float_multiply, 2},
    {"fma", Opcode::fused_multiply_add, 3},
    {"min", Opcode::float_minimum, 2},
    {"max", Opcode::float_maximum, 2},
    {"neg", Opcode::float_negate, 1},
    {"abs", Opcode::float_absolute, 1},
    {"ex2", Opcode::exp2, 1},
    {"tanh", Opcode::tanh, 1},
});

std::optional<ShortType> take_short_type(Translation& instruction) {
    return instruction.take<ShortType>(
        {{"f16x2", {false, true}}, {"bf16", {true, false}}, {"bf16x2", {true, true}}});
}

/// Computes one half of the result. All values that go in and out are 16 bits.
class Half {
public:
    Half(Translation& instruction, ShortType type, bool is_upper)
        : instruction_(instruction), type_(type), is_upper_(is_upper) {}

    Value source(std::size_t position) {
        if (!type_.is_pair) {
            return instruction_.source(position, Type::i16);
        }
        Value pair = instruction_.source(position, Type::i32);
        if (is_upper_) {
            pair = instruction_.compute(Opcode::shift_right_unsigned, {pair, Value::i32(half_bits)});
        }
        return instruction_.convert(pair, Type::i16);
    }

    Value rounded(Value number) {
        const Value result = type_.is_bfloat ? emit(Opcode::float_to_bfloat, Type::i32,
                                                    {instruction_.convert(number, Type::i32)})
                                             : emit(Opcode::resize_float, Type::f16, {number});
        return instruction_.convert(result, Type::i16);
    }

    Value widened_bfloat(Value bits) {
        const Value word = instruction_.convert(bits, Type::i32);
        return instruction_.convert(instruction_.compute(Opcode::shift_left, {word, Value::i32(half_bits)}),
                                    Type::f32);
    }

    Value compute(Opcode opcode, std::vector<Value> operands) {
        if (type_.is_bfloat) {
            return on_bfloats(opcode, operands);
        }
        for (Value& operand : operands) {
            operand = instruction_.convert(operand, Type::f16);
        }
        const bool is_function = info(opcode).unit != Unit::floating;
        const Attributes attributes{.is_approximate = is_function, .is_paired = is_upper_ && !is_function};
        return instruction_.convert(instruction_.emit(opcode, Type::f16, std::move(operands), attributes),
                                    Type::i16);
    }

    /// `.relu`, which keeps a NaN.
    Value rectified(Value bits) {
        if (type_.is_bfloat) {
            // The NaN that bfloat16 arithmetic gives is a positive integer.
            return emit(Opcode::maximum_signed, Type::i16, {bits, short_zero});
        }
        const Value number = instruction_.convert(bits, Type::f16);
        const Value is_dropped =
            instruction_.emit(Opcode::float_less_equal, Type::predicate,
                              {number, Value::immediate(Type::f16, 0)}, {.is_paired = true});
        return emit(Opcode::select, Type::i16, {is_dropped, short_zero, bits});
    }

    /// `.sat`, which turns a NaN into zero.
    Value saturated(Value bits) {
        return compute(Opcode::float_minimum, {compute(Opcode::float_maximum, {short_zero, bits}), half_one});
    }

private:
    Value emit(Opcode opcode, Type type, std::vector<Value> operands) {
        return instruction_.emit(opcode, type, std::move(operands), {.is_paired = is_upper_});
    }

    Value on_bfloats(Opcode opcode, const std::vector<Value>& operands) {
        const Value& first = operands.front();
        const Value& last = operands.back();
        switch (opcode) {
        case Opcode::float_add:
            return emit(Opcode::bfloat_fma, Type::i16, {first, bfloat_one, last});
        case Opcode::float_subtract:
            return emit(Opcode::bfloat_fma, Type::i16, {last, bfloat_minus_one, first});
        case Opcode::float_multiply:
            // Adding minus zero changes no product, not even the sign of a zero.
            return emit(Opcode::bfloat_fma, Type::i16, {first, last, bfloat_sign});
        case Opcode::fused_multiply_add:
            return emit(Opcode::bfloat_fma, Type::i16, operands);
        case Opcode::float_minimum:
            return emit(Opcode::bfloat_minimum, Type::i16, operands);
        case Opcode::float_maximum:
            return emit(Opcode::bfloat_maximum, Type::i16, operands);
        case Opcode::float_negate:
            return emit(Opcode::bit_xor, Type::i16, {first, bfloat_sign});
        case Opcode::float_absolute:
            return emit(Opcode::bit_and, Type::i16, {first, Value::immediate(Type::i16, ~bfloat_sign.bits)});
        default:
            return rounded(
                instruction_.emit(opcode, Type::f32, {widened_bfloat(first)}, {.is_approximate = true}));
        }
    }

    Translation& instruction_;
    ShortType type_;
    bool is_upper_;
};

/// Writes what `compute(half, is_upper)` gives for each half, after any `.relu` or `.sat`.
template <class Compute>
void write_halves(Translation& instruction, ShortType type, Compute compute) {
    const bool drops_negatives = instruction.take("relu");
    const bool saturates = !type.is_bfloat && instruction.take("sat");
    const auto half_of_result = [&](bool is_upper) {
        Half half(instruction, type, is_upper);
        const Value value = compute(half, is_upper);
        if (saturates) {
            return half.saturated(value);
        }
        return drops_negatives ? half.rectified(value) : value;
    };
    Value result = half_of_result(false);
    if (type.is_pair) {
        const Value lower = instruction.convert(result, Type::i32);
        const Value upper = instruction.convert(half_of_result(true), Type::i32);
        result = instruction.compute(
            Opcode::bit_or, {lower, instruction.compute(Opcode::shift_left, {upper, Value::i32(half_bits)})});
    }
    instruction.write(instruction.operand(0), result);
}

void convert_short_floats(Translation& instruction, ShortType type) {
    // The result's type comes before the source's.
    const bool widens = instruction.spelling().find("f32") < instruction.spelling().find("f16");
    const bool is_to_nearest = instruction.take("rn");
    if (!instruction.take("f32") || (widens ? type.is_pair : !is_to_nearest)) {
        instruction.fail("is supported only from .f32 with .rn, and from .bf16 to .f32");
    }
    if (widens) {
        Half half(instruction, type, false);
        instruction.write(instruction.operand(0), half.widened_bfloat(half.source(1)));
        return;
    }
    // The first source goes to the upper half of a pair.
    write_halves(instruction, type, [&](Half& half, bool is_upper) {
        return half.rounded(instruction.source(type.is_pair && !is_upper ? 2 : 1, Type::f32));
    });
}

} // namespace

bool translate_short_floats(Translation& instruction) {
    const auto* const operation =
        std::ranges::find(short_operations, instruction.name(), &ShortOperation::name);
    const bool converts = instruction.name() == "cvt";
    const std::optional<ShortType> type =
        converts || operation != short_operations.end() ? take_short_type(instruction) : std::nullopt;
    if (!type) {
        return false;
    }
    if (converts) {
        convert_short_floats(instruction, *type);
        return true;
    }
    instruction.skip({"rn", "ftz", "approx"});
    write_halves(instruction, *type, [&](Half& half, bool /*is_upper*/) {
        std::vector<Value> operands;
        for (std::size_t position = 1; position <= operation->sources; ++position) {
            operands.push_back(half.source(position));
        }
        return half.compute(operation->opcode, std::move(operands));
    });
    return true;
}

} // namespace stagesim::isa::ptx
