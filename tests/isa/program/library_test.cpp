#include "isa/program/library_semantics.hpp"
#include "tests/support/catch.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>

namespace stagesim::isa::semantics {
namespace {

/// The least positive double of which `is_past` holds, by bisection on its bits.
template <class Predicate>
double least_where(Predicate is_past) {
    std::uint64_t before = 0;
    auto past = std::bit_cast<std::uint64_t>(100.0);
    while (past - before > 1) {
        const std::uint64_t middle = before + (past - before) / 2;
        (is_past(std::bit_cast<double>(middle)) ? past : before) = middle;
    }
    return std::bit_cast<double>(past);
}

double root_of_erf(long double value) {
    return least_where([&](long double root) { return std::erf(root) >= value; });
}

double root_of_erfc(long double value) {
    return least_where([&](long double root) { return std::erfc(root) <= value; });
}

Approx within_last_bits(double expected) {
    return Approx(expected).epsilon(8 * std::numeric_limits<double>::epsilon());
}

} // namespace

TEST_CASE("the inverse error functions are right to their last bits, over their whole range") {
    constexpr int least_exponent = -1073;
    std::mt19937 random(1);
    std::uniform_real_distribution<double> fraction(0.5, 1);
    for (int exponent = 0; exponent >= least_exponent; exponent -= exponent > -53 ? 1 : 20) {
        const double small = std::ldexp(fraction(random), exponent);
        CAPTURE(small);
        CHECK(inverse_erf(-small) == within_last_bits(-root_of_erf(small)).margin(0x1p-1074));
        CHECK(inverse_erfc(small) == within_last_bits(root_of_erfc(small)));
        if (const double near_one = 1 - small; near_one < 1) {
            CHECK(inverse_erf(near_one) == within_last_bits(root_of_erfc(1.0L - near_one)));
            CHECK(inverse_erfc(near_one) == within_last_bits(root_of_erf(1.0L - near_one)));
        }
    }
    CHECK(inverse_erfc(1.75) == -inverse_erfc(0.25));
    CHECK(inverse_erfc(0) == INFINITY);
    CHECK(inverse_erfc(2) == -INFINITY);
    CHECK(inverse_erf(-1) == -INFINITY);
    CHECK(std::signbit(inverse_erf(-0.0)));
    CHECK(std::isnan(inverse_erf(1.5)));
    CHECK(std::isnan(inverse_erfc(-0.5)));
}

TEST_CASE("sinpi and cospi are exact at multiples of a half, and right between them") {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> half_turns(-4, 4);
    for (int round = 0; round < 200; ++round) {
        const double value = half_turns(random);
        const long double angle = std::numbers::pi_v<long double> * value;
        CAPTURE(value);
        CHECK(sine_of_half_turns(value) == within_last_bits(std::sin(angle)));
        CHECK(cosine_of_half_turns(value) == within_last_bits(std::cos(angle)));
    }
    // IEEE 754 gives the signs of these zeros.
    const auto is = [](double value, double expected) {
        return value == expected && std::signbit(value) == std::signbit(expected);
    };
    for (const double whole : {0.0, 1.0, 2.0, 1e15 + 1}) {
        const double sign = std::fmod(whole, 2) == 0 ? 1 : -1;
        CAPTURE(whole);
        CHECK((is(sine_of_half_turns(whole), 0.0) && is(sine_of_half_turns(-whole), -0.0)));
        CHECK((is(cosine_of_half_turns(whole + 0.5), 0.0) && is(cosine_of_half_turns(-whole - 0.5), 0.0)));
        CHECK((sine_of_half_turns(whole + 0.5) == sign && cosine_of_half_turns(whole) == sign));
    }
    CHECK(std::isnan(sine_of_half_turns(INFINITY)));
}

} // namespace stagesim::isa::semantics
