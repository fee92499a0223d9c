#pragma once

#include "tests/support/catch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <span>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

// Plain definitions of the packed and the rounded arithmetic, to which each front end and the export are
// held. They share no code with the opcodes' meanings.
namespace stagesim::test::references {

using Bits = std::uint64_t;
using Number = std::int64_t;
/// An operation on words reads the low half of each operand.
using Sample = std::array<Bits, 3>;

struct Reference {
    std::function<Bits(Bits, Bits, Bits)> compute;
    /// If the result holds floats: the width and the infinity of one, since a NaN stands for any other.
    unsigned float_bits = 0;
    Bits infinity = 0;
};

constexpr Bits low_bits(unsigned count) {
    return ~Bits{0} >> (64 - count);
}

inline constexpr std::size_t sample_count = 768;

/// Each 16 bits are an edge of some type, a float near 1, or anything.
inline const std::vector<Sample>& samples() {
    static const std::vector<Sample> all = [] {
        constexpr std::array<Bits, 16> edges{0,      1,      32,     0x007f, 0x0080, 0x00ff, 0x3c00, 0x3f80,
                                             0x7bff, 0x7c00, 0x7f7f, 0x7f80, 0x7fff, 0x8000, 0x8080, 0xffff};
        // The square of the bfloat16 0x3f88 is a tie, which only a tiny addend of either sign decides.
        std::vector<Sample> made{{0x3f88'3f88, 0x3f88'3f88, 0x8080'0080}, {0, 0, 0}};
        std::mt19937 random(1);
        while (made.size() < sample_count) {
            for (Bits& operand : made.emplace_back()) {
                for (int quarter = 0; quarter < 4; ++quarter) {
                    const std::array<Bits, 3> kinds{edges[random() % edges.size()],
                                                    0x3c00 | (random() & 0x83ff), random() & 0xffff};
                    operand = operand << 16U | kinds[random() % kinds.size()];
                }
            }
        }
        return made;
    }();
    return all;
}

inline std::vector<Bits> all_operands() {
    std::vector<Bits> operands;
    for (const Sample& sample : samples()) {
        operands.insert(operands.end(), sample.begin(), sample.end());
    }
    return operands;
}

inline bool is_same(const Reference& reference, Bits one, Bits other) {
    for (unsigned shift = 0; reference.float_bits != 0 && shift < 64; shift += reference.float_bits) {
        const auto is_nan = [&](Bits bits) {
            return (bits >> shift & low_bits(reference.float_bits - 1)) > reference.infinity;
        };
        if (is_nan(one) && is_nan(other)) {
            one |= low_bits(reference.float_bits) << shift;
            other |= low_bits(reference.float_bits) << shift;
        }
    }
    return one == other;
}

/// `results` has a value for each sample.
inline void check_agreement(const std::string& name, const Reference& reference,
                            std::span<const Bits> results) {
    std::ostringstream first_difference;
    for (std::size_t index = 0; index < sample_count && first_difference.view().empty(); ++index) {
        const auto [a, b, c] = samples()[index];
        if (const Bits expected = reference.compute(a, b, c); !is_same(reference, results[index], expected)) {
            first_difference << std::hex << a << ", " << b << ", " << c << " give " << results[index]
                             << ", not " << expected;
        }
    }
    INFO(name << ": " << first_difference.str());
    CHECK(first_difference.view().empty());
}

/// The integers into which a word is divided.
struct Parts {
    unsigned bits;
    bool is_signed;

    unsigned count() const { return 32 / bits; }
    Number lowest() const { return is_signed ? -(Number{1} << (bits - 1)) : 0; }
    Number clamp(Number value) const {
        return std::clamp<Number>(value, lowest(), lowest() + low_bits(bits));
    }
    Number wrap(Bits value) const {
        return static_cast<Number>((value - lowest()) & low_bits(bits)) + lowest();
    }
    Number at(Bits word, unsigned index) const { return wrap(word >> index * bits); }

    Reference each(const std::function<Number(Number, Number, Number)>& operation) const {
        return {[*this, operation](Bits a, Bits b, Bits c) {
            Bits word = 0;
            for (unsigned index = 0; index < count(); ++index) {
                word |= (operation(at(a, index), at(b, index), at(c, index)) & low_bits(bits))
                        << index * bits;
            }
            return word;
        }};
    }
};

inline constexpr Parts s8{8, true}, u8{8, false}, s16{16, true}, u16{16, false}, s32{32, true},
    u32{32, false};

inline Reference distances(Parts parts) {
    return parts.each([](Number a, Number b, Number) { return std::abs(a - b); });
}

inline Reference sum_of_distances(Parts parts, bool adds_third = true) {
    return {[=](Bits a, Bits b, Bits c) {
        Bits sum = adds_third ? c : 0;
        for (unsigned index = 0; index < parts.count(); ++index) {
            sum += std::abs(parts.at(a, index) - parts.at(b, index));
        }
        return sum & low_bits(32);
    }};
}

inline Reference dot_product(Parts left, Parts right, unsigned first_of_right = 0) {
    return {[=](Bits a, Bits b, Bits sum) {
        for (unsigned index = 0; index < left.count(); ++index) {
            sum += left.at(a, index) * right.at(b, first_of_right + index);
        }
        return sum & low_bits(32);
    }};
}

/// It shifts one bit at a time.
inline Reference funnel_shift(bool is_left, bool clamps = false) {
    return u32.each([=](Number low, Number high, Number count) {
        Bits both = static_cast<Bits>(high) << 32U | low;
        for (Number left = clamps ? std::min<Number>(count, 32) : count % 32; left > 0; --left) {
            both = is_left ? both * 2 : both / 2;
        }
        return static_cast<Number>(is_left ? both >> 32U : both);
    });
}

inline Reference permutation(bool may_give_signs = true) {
    return {[=](Bits a, Bits b, Bits selector) {
        Bits word = 0;
        for (unsigned index = 0; index < 4; ++index, selector /= 16) {
            const Number byte = s8.at(selector % 8 < 4 ? a : b, selector % 4);
            const Number sign = byte < 0 ? -1 : 0;
            word |= ((may_give_signs && selector % 16 >= 8 ? sign : byte) & low_bits(8)) << index * 8;
        }
        return word;
    }};
}

/// A sum, and what its rounding lost.
template <class Real>
struct Exact {
    Real value;
    Real lost = 0;
};

template <class Real>
Exact<Real> exact_sum(Real a, Real b) {
    const Real sum = a + b;
    const Real from_b = sum - a;
    return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// A float of 16 bits. A double holds the product of two exactly.
struct ShortFloat {
    int fraction_bits;

    static constexpr Bits sign = 0x8000;
    Bits infinity() const { return (sign - 1) >> fraction_bits << fraction_bits; }

    /// Infinity counts as the next power of two here, as it does in rounding.
    double magnitude(Bits bits) const {
        const int bias = static_cast<int>(infinity() >> fraction_bits) / 2;
        const int exponent = static_cast<int>(bits >> fraction_bits);
        const Bits digits = (bits & low_bits(fraction_bits)) | (exponent == 0 ? 0 : Bits{1} << fraction_bits);
        return std::ldexp(digits, std::max(exponent, 1) - bias - fraction_bits);
    }

    double value(Bits bits) const {
        const Bits rest = bits % sign;
        const double special = rest == infinity() ? INFINITY : NAN;
        return std::copysign(rest < infinity() ? magnitude(rest) : special, (bits & sign) != 0 ? -1 : 1);
    }

    /// Searches for the two neighbours, and takes the nearer or the even one.
    Bits nearest(Exact<double> number) const {
        if (std::isnan(number.value)) {
            return sign - 1;
        }
        const double size = std::fabs(number.value);
        Bits below = 0;
        for (Bits step = sign / 2; step > 0; step /= 2) {
            below += below + step < infinity() && magnitude(below + step) <= size ? step : 0;
        }
        const double middle = (magnitude(below) + magnitude(below + 1)) / 2;
        const bool tie_goes_up = number.lost == 0 ? below % 2 == 1 : (number.lost < 0) == (number.value < 0);
        return (std::signbit(number.value) ? sign : 0) |
               (below + (size > middle || (size == middle && tie_goes_up)));
    }

    using Operation = std::function<Exact<double>(double, double, double)>;

    /// On both halves of a word.
    Reference each(const Operation& operation) const {
        const Reference on_bits = u16.each([*this, operation](Bits a, Bits b, Bits c) {
            return static_cast<Number>(nearest(operation(value(a), value(b), value(c))));
        });
        return {on_bits.compute, 16, infinity()};
    }

    /// The floats `a` and `b` as the lower and the upper half.
    Reference pair_of_floats() const {
        const auto rounded = [*this](Bits bits) {
            return nearest({std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
        };
        return {[=](Bits a, Bits b, Bits) { return rounded(a) | rounded(b) << 16U; }, 16, infinity()};
    }
};

inline constexpr ShortFloat halves{10}, bfloats{7};

inline Reference lower_half_of(Reference reference) {
    reference.compute = [whole = reference.compute](Bits a, Bits b, Bits c) {
        return whole(a, b, c) & low_bits(16);
    };
    return reference;
}

// The operations of a ShortFloat. Of two equal numbers, the minimum and the maximum give the first.
// clang-format off
inline Exact<double> short_sum(double a, double b, double /*c*/) { return exact_sum(a, b); }
inline Exact<double> short_difference(double a, double b, double /*c*/) { return exact_sum(a, -b); }
inline Exact<double> short_product(double a, double b, double /*c*/) { return {a * b}; }
inline Exact<double> short_fma(double a, double b, double c) { return exact_sum(a * b, c); }
inline Exact<double> short_minimum(double a, double b, double /*c*/) { return {a == b ? a : std::fmin(a, b)}; }
inline Exact<double> short_maximum(double a, double b, double /*c*/) { return {a == b ? a : std::fmax(a, b)}; }
inline Exact<double> short_negation(double a, double /*b*/, double /*c*/) { return {-a}; }
inline Exact<double> short_absolute(double a, double /*b*/, double /*c*/) { return {std::fabs(a)}; }
// clang-format on

inline Exact<double> short_fma_relu(double a, double b, double c) {
    return a * b + c <= 0 ? Exact<double>{0} : short_fma(a, b, c);
}

inline ShortFloat::Operation saturated(const ShortFloat::Operation& operation) {
    return [=](double a, double b, double c) {
        const Exact<double> result = operation(a, b, c);
        return result.value > 0 && result.value < 1 ? result : Exact<double>{result.value >= 1 ? 1.0 : 0.0};
    };
}

template <class Real>
Reference on_reals(const std::function<Real(Real, Real, Real)>& operation) {
    using Word = std::conditional_t<std::is_same_v<Real, float>, std::uint32_t, Bits>;
    const auto real = [](Bits bits) {
        return std::bit_cast<Real>(static_cast<Word>(bits));
    };
    return {[=](Bits a, Bits b, Bits c) { return std::bit_cast<Word>(operation(real(a), real(b), real(c))); },
            8 * sizeof(Real), std::bit_cast<Word>(std::numeric_limits<Real>::infinity())};
}

/// The sign of `a * b + c + d`, with no rounding: the sum is kept as terms that do not overlap.
inline int sign_of(long double a, long double b, long double c, long double d = 0) {
    std::array terms{std::fma(a, b, -(a * b)), a * b, c, d};
    for (std::size_t added = 2; added < terms.size(); ++added) {
        for (std::size_t earlier = 0; earlier < added; ++earlier) {
            const Exact<long double> sum = exact_sum(terms[added], terms[earlier]);
            terms[added] = sum.value;
            terms[earlier] = sum.lost;
        }
    }
    const long double largest = std::ranges::max(terms, {}, [](long double term) { return std::fabs(term); });
    return (largest > 0) - (largest < 0);
}

/// In the order of the enumerations of roundings, after their `standard`.
enum class Direction { nearest, toward_zero, up, down };
inline constexpr std::array directions{Direction::nearest, Direction::toward_zero, Direction::up,
                                       Direction::down};

/// Each operation takes the nearest result, and steps on if the exact one lies the other way.
template <class Real>
struct Directed {
    Direction direction;

    /// `excess` is the sign of the exact result minus the nearest one.
    Real redirect(Real nearest, bool has_finite_value, int excess) const {
        excess = std::isinf(nearest) ? (nearest < 0) - (nearest > 0) : excess;
        const bool goes_up =
            direction == Direction::up || (direction == Direction::toward_zero && nearest < 0);
        const bool goes_down =
            direction == Direction::down || (direction == Direction::toward_zero && nearest > 0);
        const bool steps = has_finite_value && ((goes_up && excess > 0) || (goes_down && excess < 0));
        return steps ? std::nextafter(nearest, excess * std::numeric_limits<Real>::infinity()) : nearest;
    }

    Real fused(Real a, Real b, Real c) const {
        const Real nearest = std::fma(a, b, c);
        const int excess = sign_of(a, b, c, -nearest);
        if (direction == Direction::down && nearest == 0 && excess == 0) {
            return -std::fma(-a, b, -c);
        }
        return redirect(nearest, std::isfinite(a) && std::isfinite(b) && std::isfinite(c), excess);
    }

    Real quotient(Real a, Real b) const {
        return redirect(a / b, std::isfinite(a) && std::isfinite(b) && b != 0,
                        sign_of(-(a / b), b, a) * (b < 0 ? -1 : 1));
    }

    Real root(Real a) const {
        return redirect(std::sqrt(a), std::isfinite(a) && a > 0, sign_of(-std::sqrt(a), std::sqrt(a), a));
    }

    /// It goes by its name in PTX.
    Reference operator[](const std::string& operation) const {
        return on_reals<Real>([*this, operation](Real a, Real b, Real c) {
            if (operation == "add" || operation == "sub") {
                return fused(b, operation == "add" ? 1 : -1, a);
            }
            if (operation == "mul" || operation == "fma") {
                return fused(a, b, operation == "fma" ? c : std::copysign(Real{0}, a * b));
            }
            if (operation == "div") {
                return quotient(a, b);
            }
            return operation == "rcp" ? quotient(1, a) : root(a);
        });
    }
};

} // namespace stagesim::test::references
