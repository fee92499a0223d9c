// Host code may call some of the device's functions, such as min and those of 16-bit floats. This gives the
// instructions behind them a meaning on the host. It is read only when host code is generated.
#pragma once

#include <stagesim/c_library.h>
#include <stagesim/host/declarations.h>

#define __ON_HOST __host__ inline __attribute__((always_inline))

namespace __stagesim {

template <class _To, class _From>
__ON_HOST _To __same_bits(_From _value) {
    return __builtin_bit_cast(_To, _value);
}

__ON_HOST void __needs(int, const char*) {}

__ON_HOST float __from_bfloat(unsigned short _bits) {
    return __same_bits<float>(unsigned{_bits} << 16);
}

/// Rounds to the nearest, and a tie to even. A NaN must not round to infinity.
__ON_HOST unsigned short __to_bfloat(float _value) {
    const unsigned _bits = __same_bits<unsigned>(_value);
    return _value != _value ? 0x7fff : (_bits + 0x7fff + (_bits >> 16 & 1)) >> 16;
}

// The descriptions are literals, so the compiler keeps only the one line that applies.
#define __IS(_opcode)                                                                                        \
    (__builtin_strcmp(_description, #_opcode) == 0 || __builtin_strcmp(_description, #_opcode " paired") == 0)

template <class _Result = void, class _A = int, class _B = int, class _C = int>
__ON_HOST _Result __instruction(const char* _description, _A _a = 0, _B _b = 0, _C _c = 0) {
    if constexpr (__is_arithmetic(_Result) && __is_arithmetic(_A) && __is_arithmetic(_B) && __is_arithmetic(_C)) {
        const double _x = _a, _y = _b, _z = _c;
        if (__IS(minimum_signed) || __IS(minimum_unsigned)) return _b < _a ? _b : _a;
        if (__IS(maximum_signed) || __IS(maximum_unsigned)) return _b > _a ? _b : _a;
        if (__IS(float_minimum)) return __builtin_fmin(_x, _y);
        if (__IS(float_maximum)) return __builtin_fmax(_x, _y);
        if (__IS(resize_float)) return _x;
        if (__IS(float_add)) return _x + _y;
        if (__IS(float_subtract)) return _x - _y;
        if (__IS(float_multiply)) return _x * _y;
        if (__IS(float_divide)) return _x / _y;
        if (__IS(fused_multiply_add)) return _x * _y + _z;
        if (__IS(float_absolute)) return __builtin_fabs(_x);
        if (__IS(float_negate)) return -_x;
        if (__IS(float_to_bfloat)) return __to_bfloat(__same_bits<float>(static_cast<unsigned>(_a)));
        if (__IS(bfloat_minimum)) return __to_bfloat(__builtin_fminf(__from_bfloat(_a), __from_bfloat(_b)));
        if (__IS(bfloat_maximum)) return __to_bfloat(__builtin_fmaxf(__from_bfloat(_a), __from_bfloat(_b)));
        if (__IS(bfloat_fma)) return __to_bfloat(__from_bfloat(_a) * __from_bfloat(_b) + __from_bfloat(_c));
    }
    __stagesim_refuse("a function of the device in host code");
}

#undef __IS

} // namespace __stagesim

// The intrinsics that those functions call.
__ON_HOST unsigned __float_as_uint(float _value) { return __stagesim::__same_bits<unsigned>(_value); }
__ON_HOST float __uint_as_float(unsigned _bits) { return __stagesim::__same_bits<float>(_bits); }
__ON_HOST float __fdividef(float _a, float _b) { return _a / _b; }
__ON_HOST int __float2int_rn(float _value) { return __builtin_rintf(_value); }
__ON_HOST int __float2int_rz(float _value) { return _value; }
__ON_HOST int __float2int_ru(float _value) { return __builtin_ceilf(_value); }
__ON_HOST int __float2int_rd(float _value) { return __builtin_floorf(_value); }

__ON_HOST float __double2float_rz(double _value) {
    const float _nearest = _value;
    return __builtin_fabs(_nearest) > __builtin_fabs(_value) ? __builtin_nextafterf(_nearest, 0) : _nearest;
}

#undef __ON_HOST
