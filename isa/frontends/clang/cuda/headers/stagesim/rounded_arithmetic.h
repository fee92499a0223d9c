// __fadd_rn and the like, which are never fused with their neighbours. The ISA's arithmetic rounds to
// nearest, so the other modes find the sign of the rounding error, and then step to the next number if they
// must.
#pragma once

#include <stagesim/math_functions.h>

namespace __stagesim {

enum class __rounding { rn, rz, ru, rd };

/// `_excess` has the sign of the exact result minus the nearest one.
template <__rounding _mode, class _Real>
__ON_DEVICE _Real __redirect(_Real _nearest, double _excess) {
    const bool _upward = _mode == __rounding::ru || (_mode == __rounding::rz && _nearest < 0);
    const bool _downward = _mode == __rounding::rd || (_mode == __rounding::rz && _nearest > 0);
    if ((_upward && _excess > 0) || (_downward && _excess < 0)) {
        return nextafter(_nearest, _Real(copysign(double(INFINITY), _excess)));
    }
    return _nearest;
}

/// Rounds a sum whose nearest value is known. Knuth's two-sum gives what a double cannot hold of it.
template <__rounding _mode, class _Real>
__ON_DEVICE _Real __redirect_sum(_Real _nearest, double _a, double _b) {
    if (_mode == __rounding::rn || !isfinite(_a) || !isfinite(_b)) {
        return _nearest;
    }
    if (_mode == __rounding::rd && _a == -_b) {
        return -(-_a - _b);
    }
    const double _sum = _a + _b;
    const double _from_b = _sum - _a;
    const double _lost = (_a - (_sum - _from_b)) + (_b - _from_b);
    return __redirect<_mode>(_nearest, isinf(_nearest) ? -_nearest : (_sum - _nearest) + _lost);
}

} // namespace __stagesim

#define __ROUNDED(_prefix, _Real, _mode)                                                                     \
    __ON_DEVICE _Real _prefix##add_##_mode(_Real _a, _Real _b) {                                             \
        return __stagesim::__redirect_sum<__stagesim::__rounding::_mode>(_a + _b, _a, _b);                   \
    }                                                                                                        \
    __ON_DEVICE _Real _prefix##sub_##_mode(_Real _a, _Real _b) {                                             \
        return _prefix##add_##_mode(_a, -_b);                                                                \
    }                                                                                                        \
    __ON_DEVICE _Real _prefix##mul_##_mode(_Real _a, _Real _b) {                                             \
        const _Real _product = _a * _b;                                                                      \
        return __stagesim::__redirect<__stagesim::__rounding::_mode>(_product,                               \
                                                                     __builtin_fma(_a, _b, -_product));      \
    }                                                                                                        \
    __ON_DEVICE _Real _prefix##div_##_mode(_Real _a, _Real _b) {                                             \
        const _Real _quotient = _a / _b;                                                                     \
        return __stagesim::__redirect<__stagesim::__rounding::_mode>(                                        \
            _quotient, __builtin_fma(-_quotient, _b, _a) * __builtin_copysign(1, _b));                       \
    }                                                                                                        \
    __ON_DEVICE _Real _prefix##rcp_##_mode(_Real _a) {                                                       \
        return _prefix##div_##_mode(1, _a);                                                                  \
    }                                                                                                        \
    __ON_DEVICE _Real _prefix##sqrt_##_mode(_Real _a) {                                                      \
        const _Real _root = sqrt(_a);                                                                        \
        return __stagesim::__redirect<__stagesim::__rounding::_mode>(_root,                                  \
                                                                     __builtin_fma(-_root, _root, _a));      \
    }

/// A product of floats is exact as a double.
#define __ARITHMETIC(_mode)                                                                                  \
    __ROUNDED(__f, float, _mode)                                                                             \
    __ROUNDED(__d, double, _mode)                                                                            \
    __ON_DEVICE float __fmaf_##_mode(float _a, float _b, float _c) {                                         \
        return __stagesim::__redirect_sum<__stagesim::__rounding::_mode>(fmaf(_a, _b, _c), double(_a) * _b,  \
                                                                         _c);                                \
    }

__ARITHMETIC(rn)
__ARITHMETIC(rz)
__ARITHMETIC(ru)
__ARITHMETIC(rd)

#undef __ARITHMETIC
#undef __ROUNDED

__ON_DEVICE double __fma_rn(double _a, double _b, double _c) {
    return fma(_a, _b, _c);
}

// These have no body, so a kernel that calls one is refused.
__device__ double __fma_rz(double, double, double);
__device__ double __fma_ru(double, double, double);
__device__ double __fma_rd(double, double, double);
