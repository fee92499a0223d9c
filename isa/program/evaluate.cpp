#include "isa/program/evaluate.hpp"

#include "isa/program/opcode_families.hpp"
#include "isa/program/semantics.hpp"

#include <cfenv>
#include <limits>
#include <stdexcept>

namespace stagesim::isa {
namespace {

constexpr int half_fraction_bits = 10;
constexpr int half_bias = 15;
constexpr std::uint64_t half_sign = 0x8000;
constexpr std::uint64_t half_infinity = 0x7c00;
constexpr std::uint64_t half_quiet_nan = 0x7e00;

long double round_to_integer(long double value, Rounding rounding) {
    switch (rounding) {
    case Rounding::toward_zero:
        return std::trunc(value);
    case Rounding::up:
        return std::ceil(value);
    case Rounding::down:
        return std::floor(value);
    default:
        return std::rint(value);
    }
}

bool rounds_toward_zero(Rounding rounding, bool is_negative) {
    return rounding == Rounding::toward_zero || rounding == (is_negative ? Rounding::up : Rounding::down);
}

double half_value(std::uint64_t bits) {
    const auto exponent = static_cast<int>((bits & half_infinity) >> half_fraction_bits);
    const auto fraction = static_cast<double>(bits % (1U << half_fraction_bits));
    const double leading_one = exponent == 0 ? 0 : 1U << half_fraction_bits;
    double magnitude =
        std::ldexp(leading_one + fraction, std::max(exponent, 1) - half_bias - half_fraction_bits);
    if ((bits & half_infinity) == half_infinity) {
        magnitude = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    }
    return (bits & half_sign) != 0 ? -magnitude : magnitude;
}

std::uint64_t half_bits(long double value, Rounding rounding) {
    const std::uint64_t sign = std::signbit(value) ? half_sign : 0;
    if (!std::isfinite(value)) {
        return sign | (std::isnan(value) ? half_quiet_nan : half_infinity);
    }
    const int exponent = std::max(std::ilogb(value), 1 - half_bias);
    const long double units = round_to_integer(std::ldexp(value, half_fraction_bits - exponent), rounding);
    // The leading one carries into the exponent, which also covers subnormals and rounding up to a power of
    // two.
    const std::uint64_t magnitude =
        (static_cast<std::uint64_t>(exponent + half_bias - 1) << half_fraction_bits) +
        static_cast<std::uint64_t>(std::fabs(units));
    const std::uint64_t largest = half_infinity - (rounds_toward_zero(rounding, sign != 0) ? 1 : 0);
    return sign | std::min(magnitude, largest);
}

template <class Float>
Float narrowed(long double value, Rounding rounding) {
    const auto nearest = static_cast<Float>(value);
    if (rounding == Rounding::standard || rounding == Rounding::nearest_even) {
        return nearest;
    }
    const bool goes_down = rounding == Rounding::down || (rounding == Rounding::toward_zero && value > 0);
    const bool is_on_wrong_side = goes_down ? nearest > value : nearest < value;
    constexpr Float infinity = std::numeric_limits<Float>::infinity();
    return is_on_wrong_side ? std::nextafter(nearest, goes_down ? -infinity : infinity) : nearest;
}

std::uint64_t saturated_integer(double value, Type type, bool is_signed, Rounding rounding) {
    if (std::isnan(value)) {
        return 0;
    }
    const long double largest = value_mask(type) >> (is_signed ? 1 : 0);
    const long double smallest = is_signed ? -largest - 1 : 0;
    const Rounding direction = rounding == Rounding::standard ? Rounding::toward_zero : rounding;
    const long double whole = std::clamp(round_to_integer(value, direction), smallest, largest);
    return is_signed ? static_cast<std::int64_t>(whole) : static_cast<std::uint64_t>(whole);
}

using Bits = std::array<std::uint64_t, 3>;

template <Opcode opcode, class Unsigned>
std::uint64_t on_integers(const Bits& bits) {
    constexpr bool is_signed = info(opcode).domain == Domain::signed_integer;
    using T = std::conditional_t<is_signed, std::make_signed_t<Unsigned>, Unsigned>;
    return semantics::Meaning<opcode>::apply(static_cast<T>(bits[0]), static_cast<T>(bits[1]),
                                             static_cast<T>(bits[2]));
}

template <Opcode opcode>
std::uint64_t on_floats(Type type, const Bits& bits) {
    using Meaning = semantics::Meaning<opcode>;
    constexpr bool is_comparison = info(opcode).signature.front() == 'p';
    if constexpr (!is_comparison && info(opcode).domain == Domain::floating) {
        if (type == Type::f32) {
            const auto operand = [&](int position) {
                return std::bit_cast<float>(static_cast<std::uint32_t>(bits[position]));
            };
            return std::bit_cast<std::uint32_t>(Meaning::apply(operand(0), operand(1), operand(2)));
        }
    }
    const auto result =
        Meaning::apply(float_value(type, bits[0]), float_value(type, bits[1]), float_value(type, bits[2]));
    if constexpr (is_comparison) {
        return result;
    } else {
        return type == Type::f64 ? std::bit_cast<std::uint64_t>(result) : float_bits(type, result);
    }
}

template <Opcode opcode>
std::uint64_t on_type(Type type, const Bits& bits) {
    if constexpr (takes_floats(info(opcode).domain)) {
        return on_floats<opcode>(type, bits);
    } else {
        switch (size_of(type)) {
        case sizeof(std::uint8_t):
            return on_integers<opcode, std::uint8_t>(bits);
        case sizeof(std::uint16_t):
            return on_integers<opcode, std::uint16_t>(bits);
        case sizeof(std::uint32_t):
            return on_integers<opcode, std::uint32_t>(bits);
        default:
            return on_integers<opcode, std::uint64_t>(bits);
        }
    }
}

std::uint64_t arithmetic(Opcode opcode, Type type, const Bits& bits) {
    switch (opcode) {
#define ARITHMETIC(name, ...)                                                                                \
    case Opcode::name:                                                                                       \
        return on_type<Opcode::name>(type, bits);
#include "isa/program/opcodes.def"
    default:
        throw std::logic_error("the opcode has no value of its own to evaluate");
    }
}

std::uint64_t directed_arithmetic(Opcode opcode, Type type, const Bits& bits, Rounding rounding) {
    // The compiler takes the host's rounding for fixed, and could move a call that it can see through.
    const volatile auto compute = &arithmetic;
    const int before = std::fegetround();
    const int up_or_down = rounding == Rounding::up ? FE_UPWARD : FE_DOWNWARD;
    std::fesetround(rounding == Rounding::toward_zero ? FE_TOWARDZERO : up_or_down);
    const std::uint64_t result = compute(opcode, type, bits);
    std::fesetround(before);
    return result;
}

std::uint64_t converted(const Instruction& instruction, const Bits& bits) {
    const Type from = instruction.operands.front().type;
    const Type to = instruction.results.front().type;
    const Rounding rounding = instruction.attributes.rounding;
    switch (as<ConversionOpcode>(instruction.opcode)) {
    case ConversionOpcode::move:
    case ConversionOpcode::bitcast:
    case ConversionOpcode::resize_unsigned:
        return bits[0];
    case ConversionOpcode::select:
        return bits[0] != 0 ? bits[1] : bits[2];
    case ConversionOpcode::resize_signed:
        return sign_extend(bits[0], from);
    case ConversionOpcode::resize_float:
        return float_bits(to, float_value(from, bits[0]), rounding);
    case ConversionOpcode::signed_to_float:
        return float_bits(to, sign_extend(bits[0], from), rounding);
    case ConversionOpcode::unsigned_to_float:
        return float_bits(to, bits[0], rounding);
    case ConversionOpcode::float_to_signed:
    case ConversionOpcode::float_to_unsigned:
        return saturated_integer(float_value(from, bits[0]), to,
                                 instruction.opcode == Opcode::float_to_signed, rounding);
    case ConversionOpcode::to_pointer:
        return widen_address(bits[0]);
    case ConversionOpcode::cluster_address:
        return with_rank(bits[0], bits[1]);
    case ConversionOpcode::element_address:
        return bits[0] +
               static_cast<std::uint64_t>(sign_extend(bits[1], instruction.operands[1].type)) * bits[2];
    }
    throw std::logic_error("the opcode has no value of its own to evaluate");
}

} // namespace

double float_value(Type type, std::uint64_t bits) {
    if (type == Type::f16) {
        return half_value(bits);
    }
    return type == Type::f32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                             : std::bit_cast<double>(bits);
}

std::uint64_t float_bits(Type type, long double value, Rounding rounding) {
    if (type == Type::f16) {
        return half_bits(value, rounding);
    }
    if (type == Type::f32) {
        return std::bit_cast<std::uint32_t>(narrowed<float>(value, rounding));
    }
    return std::bit_cast<std::uint64_t>(narrowed<double>(value, rounding));
}

std::uint64_t evaluate(const Instruction& instruction, std::span<const std::uint64_t> operands) {
    Bits bits{};
    std::copy_n(operands.begin(), std::min(operands.size(), bits.size()), bits.begin());
    const std::uint64_t mask = value_mask(instruction.results.front().type);
    if (family_of(instruction.opcode) != Family::arithmetic) {
        return converted(instruction, bits) & mask;
    }
    const Type type = instruction.operands.front().type;
    const Rounding rounding = instruction.attributes.rounding;
    return mask & (is_directed(rounding) ? directed_arithmetic(instruction.opcode, type, bits, rounding)
                                         : arithmetic(instruction.opcode, type, bits));
}

std::uint64_t combine(Operation operation, Type type, std::uint64_t so_far, std::uint64_t value) {
    if (const std::optional<Opcode> opcode = info(operation).opcode) {
        return arithmetic(*opcode, type, {so_far, value}) & value_mask(type);
    }
    if (operation == Operation::increment_wrap) {
        return so_far >= value ? 0 : so_far + 1;
    }
    if (operation == Operation::decrement_wrap) {
        return so_far == 0 || so_far > value ? value : so_far - 1;
    }
    return operation == Operation::load ? so_far : value;
}

std::uint64_t identity(Operation operation, Type type) {
    const std::uint64_t largest_signed = value_mask(type) >> 1;
    switch (operation) {
    case Operation::multiply:
        return 1;
    case Operation::minimum_signed:
        return largest_signed;
    case Operation::maximum_signed:
        return largest_signed + 1;
    case Operation::minimum_unsigned:
    case Operation::bit_and:
        return value_mask(type);
    case Operation::float_multiply:
        return float_bits(type, 1);
    case Operation::float_minimum:
        return float_bits(type, HUGE_VALL);
    case Operation::float_maximum:
        return float_bits(type, -HUGE_VALL);
    default:
        return 0;
    }
}

} // namespace stagesim::isa
