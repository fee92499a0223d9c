#include "isa/frontends/clang/opencl/scalars.hpp"

#include <limits>
#include <numbers>

// OpenCL's mathematical functions that the C library lacks, written in terms of those that it has.
namespace stagesim::isa::opencl {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Whether a float that holds a whole number is odd.
language::Term is_odd(const language::Term& whole) {
    const language::Term half = whole * 0.5;
    return half.differs_from(half.apply(Opcode::floor));
}

language::Term negated_if(const language::Term& condition, const language::Term& value) {
    return condition.choose(-value, value);
}

language::Term tan_pi(Arguments x) {
    // Computes in doubles, since the errors of sine and cosine would add up in the argument's own type.
    const language::Term wide = x[0].convert(Type::f64);
    const language::Term sine = wide.apply(Opcode::sinpi);
    return (sine / wide.apply(Opcode::cospi)).convert(x[0].type());
}

language::Term positive_difference(Arguments x) {
    const language::Term difference = x[0] - x[1];
    return (x[0] <= x[1]).choose(x[0].constant(0), difference);
}

/// The argument of the larger or the smaller magnitude, or else the fallback.
language::Term by_magnitude(Arguments x, bool wants_larger, const language::Term& fallback) {
    const language::Term first = x[0].abs();
    const language::Term second = x[1].abs();
    const language::Term otherwise = (first < second).choose(x[wants_larger ? 1 : 0], fallback);
    return (first > second).choose(x[wants_larger ? 0 : 1], otherwise);
}

language::Term integer_logarithm(Arguments x) {
    // The conversion saturates, which gives FP_ILOGB0 for zero. FP_ILOGBNAN is INT_MAX.
    const language::Term exponent = x[0].apply(Opcode::logb).convert(Type::i32);
    return x[0].is_nan().choose(exponent.highest_integer(), exponent);
}

language::Term next_after(Arguments x) {
    const language::Term bits = x[0].bits();
    const language::Term goes_down = x[1] < x[0];
    const language::Term shrinks = goes_down ^ x[0].sign_bit();
    const language::Term neighbour = (bits + shrinks.choose(bits.constant(-1), 1)).reinterpret(x[0].type());
    const language::Term smallest = x[0].with_bits(1).with_sign_of(x[1]);
    const language::Term stepped = x[0].equals(0).choose(smallest, neighbour);
    const language::Term result = x[0].equals(x[1]).choose(x[1], stepped);
    return x[0].is_unordered_with(x[1]).choose(x[0].constant(not_a_number), result);
}

/// An int does not always fit a float, so this works in doubles.
language::Term integer_power(Arguments x) {
    const language::Term wide = x[0].convert(Type::f64);
    return wide.apply(Opcode::pow, {x[1].convert(Type::f64)}).convert(x[0].type());
}

language::Term real_power(Arguments x) {
    // powr is undefined exactly where y * log2(x) is NaN. The value itself comes from the more accurate pow.
    const language::Term is_undefined = (x[1] * x[0].apply(Opcode::log2)).is_nan();
    return is_undefined.choose(x[0].constant(not_a_number), x[0].abs().apply(Opcode::pow, {x[1]}));
}

language::Term integer_root(Arguments x) {
    const language::Term wide = x[0].convert(Type::f64);
    const language::Term exponent = wide.constant(1) / x[1].convert(Type::f64);
    const language::Term root = wide.abs().apply(Opcode::pow, {exponent}).convert(x[0].type());
    const language::Term signed_root = root.with_sign_of(x[0]);
    const language::Term is_negative = x[0] < 0;
    const language::Term even_root = (is_negative | x[1].equals(0)).choose(root.constant(not_a_number), root);
    return (x[1] & 1).differs_from(0).choose(signed_root, even_root);
}

language::Term quiet_nan(Arguments x) {
    const Type narrow = x[0].type() == Type::i16 ? Type::f16 : Type::f32;
    const Type type = x[0].type() == Type::i64 ? Type::f64 : narrow;
    const language::Term pattern = x[0].constant(0).reinterpret(type).constant(not_a_number).bits();
    return (pattern | x[0]).reinterpret(type);
}

std::pair<language::Term, language::Term> fractional_and_whole(Arguments x) {
    const language::Term whole = x[0].apply(Opcode::trunc);
    const language::Term fraction = x[0] - whole;
    return {x[0].is_infinite().choose(x[0].constant(0), fraction).with_sign_of(x[0]), whole};
}

std::pair<language::Term, language::Term> fraction_and_floor(Arguments x) {
    const language::Term floor = x[0].apply(Opcode::floor);
    const language::Term just_below_one = x[0].with_bits(x[0].constant(1).value().bits - 1);
    const language::Term fraction = (x[0] - floor).min(just_below_one);
    const language::Term is_special = x[0].is_infinite();
    const language::Term zero = x[0].constant(0).with_sign_of(x[0]);
    const language::Term result = (is_special | x[0].equals(0)).choose(zero, fraction);
    return {x[0].is_nan().choose(x[0], result), floor};
}

std::pair<language::Term, language::Term> mantissa_and_exponent(Arguments x) {
    const language::Term above = x[0].apply(Opcode::logb) + 1;
    const language::Term exponent = above.is_finite().choose(above, 0);
    return {x[0].apply(Opcode::ldexp, {-exponent}), exponent.convert(Type::i32)};
}

std::pair<language::Term, language::Term> log_gamma_and_sign(Arguments x) {
    // Below zero, the sign of the gamma function changes at each whole number.
    const language::Term floor = x[0].apply(Opcode::floor);
    const language::Term is_negative = x[0] < 0;
    const language::Term in_negative_lobe = is_negative & is_odd(floor);
    const language::Term is_pole = x[0].equals(floor);
    const language::Term sign = (in_negative_lobe & ~is_pole).as_signed().convert(Type::i32) | 1;
    return {x[0].apply(Opcode::lgamma), sign};
}

std::pair<language::Term, language::Term> remainder_and_quotient(Arguments x) {
    constexpr int quotient_range = 128;
    const language::Term divisor = x[1].convert(Type::f64).abs();
    const language::Term dividend = x[0].convert(Type::f64).abs();
    const language::Term reduced = dividend.apply(Opcode::fmod, {divisor * quotient_range});
    const language::Term multiple = reduced - reduced.apply(Opcode::remainder, {divisor});
    const language::Term quotient =
        (multiple / divisor).apply(Opcode::rint).convert(Type::i32) & (quotient_range - 1);
    const language::Term is_negative = x[0].sign_bit();
    const language::Term signed_quotient = negated_if(is_negative ^ x[1].sign_bit(), quotient);
    return {x[0].apply(Opcode::remainder, {x[1]}), signed_quotient};
}

} // namespace

const ScalarFunctions& math_functions() {
    static const ScalarFunctions table{
        {"fabs",
         [](Arguments x) {
             return x[0].abs();
         }},
        {"fmin",
         [](Arguments x) {
             return x[0].min(x[1]);
         }},
        {"fmax",
         [](Arguments x) {
             return x[0].max(x[1]);
         }},
        {"fma",
         [](Arguments x) {
             return x[0].fma(x[1], x[2]);
         }},
        {"mad",
         [](Arguments x) {
             return x[0].fma(x[1], x[2]);
         }},
        {"copysign",
         [](Arguments x) {
             return x[0].with_sign_of(x[1]);
         }},
        {"fdim", positive_difference},
        {"maxmag",
         [](Arguments x) {
             return by_magnitude(x, true, x[0].max(x[1]));
         }},
        {"minmag",
         [](Arguments x) {
             return by_magnitude(x, false, x[0].min(x[1]));
         }},
        {"nextafter", next_after},
        {"nan", quiet_nan},
        {"ilogb", integer_logarithm},
        {"ldexp",
         [](Arguments x) {
             return x[0].apply(Opcode::ldexp, {x[1].convert(x[0].type())});
         }},
        {"pown", integer_power},
        {"powr", real_power},
        {"rootn", integer_root},
        {"tanpi", tan_pi},
        {"asinpi",
         [](Arguments x) {
             return x[0].apply(Opcode::asin) / pi;
         }},
        {"acospi",
         [](Arguments x) {
             return x[0].apply(Opcode::acos) / pi;
         }},
        {"atanpi",
         [](Arguments x) {
             return x[0].apply(Opcode::atan) / pi;
         }},
        {"atan2pi",
         [](Arguments x) {
             return x[0].apply(Opcode::atan2, {x[1]}) / pi;
         }},
    };
    return table;
}

const TwoResultFunctions& two_result_math_functions() {
    static const TwoResultFunctions table{
        {"sincos",
         [](Arguments x) {
             return std::pair{x[0].apply(Opcode::sin), x[0].apply(Opcode::cos)};
         }},
        {"modf", fractional_and_whole},
        {"fract", fraction_and_floor},
        {"frexp", mantissa_and_exponent},
        {"lgamma_r", log_gamma_and_sign},
        {"remquo", remainder_and_quotient},
    };
    return table;
}

} // namespace stagesim::isa::opencl
