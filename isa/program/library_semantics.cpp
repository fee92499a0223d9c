#include "isa/program/library_semantics.hpp"

#include <cmath>
#include <numbers>

namespace stagesim::isa::semantics {
namespace {

/// Within this distance of 1, erfc has too few digits left to tell its small roots apart.
constexpr double near_one = 0.5;

template <class Real>
Real slope_of_erf(Real value) {
    return 2 * std::numbers::inv_sqrtpi_v<Real> * std::exp(-value * value);
}

/// Where erfc equals `tail`, which is at most 1. It is Newton's method on the logarithm of erfc, which is
/// concave, so that it converges from above.
template <class Real>
Real root_of_erfc(Real tail) {
    constexpr int steps = 8;
    Real root = std::sqrt(-std::log(tail));
    for (int step = 0; step < steps && tail > 0; ++step) {
        const Real reached = std::erfc(root);
        root += std::log(reached / tail) * reached / slope_of_erf(root);
    }
    return root;
}

} // namespace

// std::lgamma writes a global variable, which threads would race on.
double log_gamma(double value) {
    int sign = 0;
    return ::lgamma_r(value, &sign);
}

double scaled_by_power_of_two(double value, double exponent) {
    constexpr double beyond_any_double = 4096;
    const double bounded = std::fmin(std::fmax(exponent, -beyond_any_double), beyond_any_double);
    return std::ldexp(value, static_cast<int>(bounded));
}

// It is exact at multiples of a half, since whole turns and mirror images go before the product with pi.
double sine_of_half_turns(double half_turns) {
    const double reduced = std::remainder(half_turns, 2.0);
    const double mirrored = std::fabs(reduced) > 0.5 ? std::copysign(1.0, reduced) - reduced : reduced;
    return mirrored == 0 ? std::copysign(0.0, half_turns) : std::sin(std::numbers::pi * mirrored);
}

double cosine_of_half_turns(double half_turns) {
    return sine_of_half_turns(0.5 - std::fabs(std::remainder(half_turns, 2.0)));
}

double inverse_erfc(double value) {
    // Below this, the first guess makes erfc underflow in a double.
    constexpr double least_safe_tail = 1e-300;
    if (std::fabs(1 - value) < near_one) {
        return inverse_erf(1 - value);
    }
    const double tail = std::fmin(value, 2 - value);
    const double root = tail < least_safe_tail ? root_of_erfc<long double>(tail) : root_of_erfc(tail);
    return std::copysign(root, 1 - value);
}

// Near zero, 1 - value has lost digits, which one more step on erf itself restores.
double inverse_erf(double value) {
    const double root = std::copysign(root_of_erfc(1 - std::fabs(value)), value);
    return std::fabs(value) < near_one ? root - (std::erf(root) - value) / slope_of_erf(root) : root;
}

} // namespace stagesim::isa::semantics
