// The functions of CUDA's maths library that host code may call, and that the C library lacks.
#include "isa/program/library_semantics.hpp"

#include <cmath>
#include <numbers>

namespace semantics = stagesim::isa::semantics;

#define STAGESIM_MATHS(name, ...)                                                                            \
    extern "C" [[gnu::visibility("default")]] double name(double x) noexcept {                               \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    extern "C" [[gnu::visibility("default")]] float name##f(float x) noexcept {                              \
        return static_cast<float>(name(x));                                                                  \
    }

STAGESIM_MATHS(rsqrt, 1 / std::sqrt(x))
STAGESIM_MATHS(rcbrt, 1 / std::cbrt(x))
STAGESIM_MATHS(sinpi, semantics::sine_of_half_turns(x))
STAGESIM_MATHS(cospi, semantics::cosine_of_half_turns(x))
STAGESIM_MATHS(erfinv, semantics::inverse_erf(x))
STAGESIM_MATHS(erfcinv, semantics::inverse_erfc(x))
STAGESIM_MATHS(normcdf, std::erfc(-x / std::numbers::sqrt2) / 2)
STAGESIM_MATHS(normcdfinv, -std::numbers::sqrt2* semantics::inverse_erfc(2 * x))

#undef STAGESIM_MATHS
