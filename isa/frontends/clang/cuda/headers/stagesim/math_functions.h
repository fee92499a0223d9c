// The maths library and its intrinsics. A function that is declared for the device before <cmath> is read
// makes Clang keep the standard library's version for the host.
#pragma once

#include <stagesim/c_library.h>
#include <stagesim/conversions.h>

namespace __stagesim {

/// The type in which <cmath> computes for arguments that are not all floats.
template <class... _Types>
using __promoted = __only_if<(__is_arithmetic(_Types) && ...), double>;

} // namespace __stagesim

/// Defines a function for floats and for doubles, as C and as C++ name it. `_Real` is the type in question.
#define __REAL_FUNCTION(_Result, _name, _parameters, ...)                                                    \
    __ON_DEVICE _Result(float) _name##f _parameters(float) {                                                 \
        using _Real = float;                                                                                 \
        __VA_ARGS__                                                                                          \
    }                                                                                                        \
    __ON_DEVICE _Result(float) _name _parameters(float) {                                                    \
        using _Real = float;                                                                                 \
        __VA_ARGS__                                                                                          \
    }                                                                                                        \
    __ON_DEVICE _Result(double) _name _parameters(double) {                                                  \
        using _Real = double;                                                                                \
        __VA_ARGS__                                                                                          \
    }

#define __REAL(_Real) _Real
#define __VOID(_Real) void
#define __INT(_Real) int
#define __LONG(_Real) long
#define __LONG_LONG(_Real) long long
#define __ONE(_Real) (_Real _a)
#define __TWO(_Real) (_Real _a, _Real _b)
#define __THREE(_Real) (_Real _a, _Real _b, _Real _c)
#define __FOUR(_Real) (_Real _a, _Real _b, _Real _c, _Real _d)
#define __WITH_EXPONENT(_Real) (_Real _a, int _exponent)
#define __GIVES_EXPONENT(_Real) (_Real _a, int* _exponent)
#define __GIVES_WHOLE(_Real) (_Real _a, _Real * _whole)
#define __GIVES_BOTH(_Real) (_Real _a, _Real * _sine, _Real * _cosine)

#define __GIVES_QUOTIENT(_Real) (_Real _a, _Real _b, int* _quotient)

#define __IN_STD(_name)                                                                                      \
    namespace std {                                                                                          \
    using ::_name, ::_name##f;                                                                               \
    }

#define __UNARY(_name, _opcode)                                                                              \
    __REAL_FUNCTION(__REAL, _name, __ONE, return __stagesim::__instruction<_Real>(#_opcode, _a);)            \
    template <class _Type>                                                                                   \
    __ON_DEVICE __stagesim::__promoted<_Type> _name(_Type _a) {                                              \
        return _name(double(_a));                                                                            \
    }                                                                                                        \
    __IN_STD(_name)

#define __BINARY(_name, _opcode)                                                                             \
    __REAL_FUNCTION(__REAL, _name, __TWO, return __stagesim::__instruction<_Real>(#_opcode, _a, _b);)        \
    template <class _Left, class _Right>                                                                     \
    __ON_DEVICE __stagesim::__promoted<_Left, _Right> _name(_Left _a, _Right _b) {                           \
        return _name(double(_a), double(_b));                                                                \
    }                                                                                                        \
    __IN_STD(_name)

__UNARY(acos, acos)
__UNARY(acosh, acosh)
__UNARY(asin, asin)
__UNARY(asinh, asinh)
__UNARY(atan, atan)
__UNARY(atanh, atanh)
__UNARY(cbrt, cbrt)
__UNARY(ceil, ceil)
__UNARY(cos, cos)
__UNARY(cosh, cosh)
__UNARY(erf, erf)
__UNARY(erfc, erfc)
__UNARY(exp, exp)
__UNARY(exp10, exp10)
__UNARY(exp2, exp2)
__UNARY(expm1, expm1)
__UNARY(fabs, float_absolute)
__UNARY(floor, floor)
__UNARY(lgamma, lgamma)
__UNARY(log, log)
__UNARY(log10, log10)
__UNARY(log1p, log1p)
__UNARY(log2, log2)
__UNARY(logb, logb)
__UNARY(nearbyint, rint)
__UNARY(rint, rint)
__UNARY(round, round)
__UNARY(rsqrt, rsqrt)
__UNARY(sin, sin)
__UNARY(sinh, sinh)
__UNARY(sqrt, sqrt)
__UNARY(tan, tan)
__UNARY(tanh, tanh)
__UNARY(tgamma, tgamma)
__UNARY(trunc, trunc)
__BINARY(atan2, atan2)
__BINARY(copysign, copy_sign)
__BINARY(fmax, float_maximum)
__BINARY(fmin, float_minimum)
__BINARY(fmod, fmod)
__BINARY(hypot, hypot)
__BINARY(pow, pow)
__BINARY(remainder, remainder)

__ON_DEVICE float pow(float _base, int _exponent) {
    return powf(_base, _exponent);
}

// The C header has these as macros.
#undef isfinite
#undef isinf
#undef isnan
#undef signbit

#define __CLASSIFY(_name, ...)                                                                               \
    __ON_DEVICE bool _name(float _a) {                                                                       \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    __ON_DEVICE bool _name(double _a) {                                                                      \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    template <class _Type, class = __stagesim::__only_if<__is_floating_point(_Type)>>                        \
    __host__ bool _name(_Type);                                                                              \
    namespace std {                                                                                          \
    using ::_name;                                                                                           \
    }

__CLASSIFY(isfinite, fabs(_a) < INFINITY)
__CLASSIFY(isinf, fabs(_a) == INFINITY)
__CLASSIFY(isnan, _a != _a)
__CLASSIFY(signbit, copysign(decltype(_a)(1), _a) < 0)

namespace __stagesim {

template <class _Bits, class _Real>
__ON_DEVICE _Real __next_after(_Real _from, _Real _toward) {
    if (!(_from < _toward || _from > _toward)) {
        return isnan(_from) ? _from : _toward;
    }
    if (_from == 0) {
        return copysign(__same_bits<_Real>(_Bits(1)), _toward);
    }
    return __same_bits<_Real>(__same_bits<_Bits>(_from) + ((_from < _toward) == (_from > 0) ? 1 : -1));
}

} // namespace __stagesim

// clang-format off
__REAL_FUNCTION(__REAL, fma, __THREE, return __stagesim::__instruction<_Real>("fused_multiply_add", _a, _b, _c);)
__REAL_FUNCTION(__REAL, fdim, __TWO, return _a <= _b ? 0 : _a - _b;)
__REAL_FUNCTION(__REAL, ldexp, __WITH_EXPONENT, return __stagesim::__instruction<_Real>("ldexp", _a, _Real(_exponent));)
__REAL_FUNCTION(__REAL, scalbn, __WITH_EXPONENT, return ldexp(_a, _exponent);)
__REAL_FUNCTION(__INT, ilogb, __ONE, return isnan(_a) ? INT_MIN : __double2int_rz(logb(_a));)
__REAL_FUNCTION(__REAL, frexp, __GIVES_EXPONENT,
    *_exponent = _a != 0 && isfinite(_a) ? ilogb(_a) + 1 : 0;
    return ldexp(_a, -*_exponent);)
__REAL_FUNCTION(__REAL, modf, __GIVES_WHOLE,
    *_whole = trunc(_a);
    return copysign(isinf(_a) ? 0 : _a - trunc(_a), _a);)
__REAL_FUNCTION(__REAL, nextafter, __TWO,
    if constexpr (__is_same(_Real, float)) return __stagesim::__next_after<int>(_a, _b);
    else return __stagesim::__next_after<long long>(_a, _b);)
__REAL_FUNCTION(__LONG_LONG, llrint, __ONE, return __stagesim::__instruction<long long>("float_to_signed rn", _a);)
__REAL_FUNCTION(__LONG_LONG, llround, __ONE, return llrint(round(_a));)
__REAL_FUNCTION(__LONG, lrint, __ONE, return llrint(_a);)
__REAL_FUNCTION(__LONG, lround, __ONE, return llround(_a);)
__REAL_FUNCTION(__VOID, sincos, __GIVES_BOTH, *_sine = sin(_a); *_cosine = __stagesim::__instruction<_Real>("cos paired", _a);)
__REAL_FUNCTION(__REAL, sinpi, __ONE, return __stagesim::__instruction<_Real>("sinpi", _a);)
__REAL_FUNCTION(__REAL, cospi, __ONE, return __stagesim::__instruction<_Real>("cospi", _a);)
__REAL_FUNCTION(__VOID, sincospi, __GIVES_BOTH, *_sine = sinpi(_a); *_cosine = __stagesim::__instruction<_Real>("cospi paired", _a);)
__REAL_FUNCTION(__REAL, rcbrt, __ONE, return 1 / cbrt(_a);)
// A length can overflow where its reciprocal does not, but a quarter of it cannot.
__REAL_FUNCTION(__REAL, rhypot, __TWO,
    const auto _length = hypot(_a, _b);
    return __builtin_isinf(_length) ? 0.25f / hypot(_a / 4, _b / 4) : 1 / _length;)
__REAL_FUNCTION(__REAL, norm3d, __THREE, return hypot(hypot(_a, _b), _c);)
__REAL_FUNCTION(__REAL, norm4d, __FOUR, return hypot(hypot(_a, _b), hypot(_c, _d));)
__REAL_FUNCTION(__REAL, rnorm3d, __THREE,
    const auto _length = norm3d(_a, _b, _c);
    return __builtin_isinf(_length) ? 0.25f / norm3d(_a / 4, _b / 4, _c / 4) : 1 / _length;)
__REAL_FUNCTION(__REAL, rnorm4d, __FOUR,
    const auto _length = norm4d(_a, _b, _c, _d);
    return __builtin_isinf(_length) ? 0.25f / norm4d(_a / 4, _b / 4, _c / 4, _d / 4) : 1 / _length;)
__REAL_FUNCTION(__REAL, remquo, __GIVES_QUOTIENT,
    constexpr int _range = 8;
    const double _reduced = fmod(double(_a), _range * double(_b));
    *_quotient = __double2int_rn((_reduced - remainder(_reduced, double(_b))) / _b) % _range;
    return remainder(_a, _b);)
__REAL_FUNCTION(__REAL, erfinv, __ONE, return __stagesim::__instruction<_Real>("erfinv", _a);)
__REAL_FUNCTION(__REAL, erfcinv, __ONE, return __stagesim::__instruction<_Real>("erfcinv", _a);)
__REAL_FUNCTION(__REAL, normcdf, __ONE, return __stagesim::__instruction<_Real>("normcdf", _a);)
__REAL_FUNCTION(__REAL, normcdfinv, __ONE, return _Real(-M_SQRT2) * erfcinv(2 * _a);)
// clang-format on

__ON_DEVICE float nanf(const char*) {
    return NAN;
}

__ON_DEVICE double nan(const char*) {
    return NAN;
}

__IN_STD(fdim)
__IN_STD(fma)
__IN_STD(frexp)
__IN_STD(ilogb)
__IN_STD(ldexp)
__IN_STD(llrint)
__IN_STD(llround)
__IN_STD(lrint)
__IN_STD(lround)
__IN_STD(modf)
__IN_STD(nan)
__IN_STD(nextafter)
__IN_STD(remquo)
__IN_STD(scalbn)

/// CUDA also declares these functions for the host.
#define __FOR_HOST(_name)                                                                                    \
    extern "C" float _name##f(float) noexcept;                                                               \
    extern "C" double _name(double) noexcept;

__FOR_HOST(cospi)
__FOR_HOST(erfcinv)
__FOR_HOST(erfinv)
__FOR_HOST(normcdf)
__FOR_HOST(normcdfinv)
__FOR_HOST(rcbrt)
__FOR_HOST(rsqrt)
__FOR_HOST(sinpi)

// The fast forms give the same results as the others here, and only cost less.
#define __FAST(_name)                                                                                        \
    __ON_DEVICE float __##_name##f(float _a) {                                                               \
        return __stagesim::__instruction<float>(#_name " approximate", _a);                                  \
    }

__FAST(cos)
__FAST(exp)
__FAST(exp10)
__FAST(log)
__FAST(log10)
__FAST(log2)
__FAST(sin)
__FAST(tan)
__FAST(tanh)

__ON_DEVICE float __powf(float _a, float _b) {
    return __stagesim::__instruction<float>("pow approximate", _a, _b);
}

__ON_DEVICE float __fdividef(float _a, float _b) {
    return __stagesim::__instruction<float>("float_divide approximate", _a, _b);
}

__ON_DEVICE float fdividef(float _a, float _b) {
    return _a / _b;
}

__ON_DEVICE void __sincosf(float _a, float* _sine, float* _cosine) {
    *_sine = __sinf(_a);
    *_cosine = __cosf(_a);
}

__ON_DEVICE float __saturatef(float _a) {
    return fminf(fmaxf(_a, 0), 1);
}

__ON_DEVICE float normf(int _count, const float* _components) {
    float _length = 0;
    for (int _index = 0; _index < _count; ++_index) {
        _length = hypotf(_length, _components[_index]);
    }
    return _length;
}

__ON_DEVICE float rnormf(int _count, const float* _components) {
    // In doubles no square of a float overflows or underflows.
    double _sum = 0;
    for (int _index = 0; _index < _count; ++_index) {
        _sum += double(_components[_index]) * _components[_index];
    }
    return 1 / sqrt(_sum);
}

__ON_DEVICE float __frsqrt_rn(float _a) {
    return rsqrtf(_a);
}

#undef __BINARY
#undef __CLASSIFY
#undef __FAST
#undef __FOR_HOST
#undef __FOUR
#undef __GIVES_BOTH
#undef __GIVES_EXPONENT
#undef __GIVES_QUOTIENT
#undef __GIVES_WHOLE
#undef __INT
#undef __IN_STD
#undef __LONG
#undef __LONG_LONG
#undef __ONE
#undef __REAL
#undef __REAL_FUNCTION
#undef __THREE
#undef __TWO
#undef __UNARY
#undef __VOID
#undef __WITH_EXPONENT
