// Half precision, which the ISA has as a type of its own.
#pragma once

#ifndef __CUDA__
#include <stagesim/host/short_floats.h>
#else
#include <stagesim/base.h>

struct __half_raw {
    unsigned short x;
};

struct __half {
    /// The type that arithmetic is done in.
    using _Number = _Float16;

    __half() = default;
    template <class _Type, class = __stagesim::__only_if<__is_arithmetic(_Type)>>
    __ANYWHERE constexpr __half(_Type _value) : value(static_cast<_Float16>(_value)) {}
    __ANYWHERE __half(__half_raw _raw) : value(__stagesim::__same_bits<_Float16>(_raw.x)) {}

    /// These are templates, so that the type stays trivial to copy.
    template <class = void>
    __ANYWHERE __half(const volatile __half& _other) : value(_other.value) {}
    template <class = void>
    __ANYWHERE void operator=(__half _other) volatile {
        value = _other.value;
    }

    __ANYWHERE operator float() const { return value; }
    __ANYWHERE operator float() const volatile { return value; }
    __ANYWHERE operator __half_raw() const { return {__bits()}; }

    __ANYWHERE _Number __number() const { return value; }
    __ANYWHERE unsigned short __bits() const { return __stagesim::__same_bits<unsigned short>(value); }
    static __ANYWHERE __half __from_bits(unsigned short _bits) { return __half_raw{_bits}; }

    // clang-format off
    template <bool _is_upper, class... _Numbers>
    static __ANYWHERE __half __compute(const char* _alone, const char* _paired, _Numbers... _numbers) {
        if constexpr (_is_upper) return __stagesim::__instruction<_Float16>(_paired, _numbers...);
        else return __stagesim::__instruction<_Float16>(_alone, _numbers...);
    }
#define __COMPUTE(_opcode, ...) __compute<_is_upper>(#_opcode, #_opcode " paired", __VA_ARGS__)
    template <bool _is_upper> static __ANYWHERE __half __rounded(float _a) { return __COMPUTE(resize_float, _a); }
    template <bool _is_upper> static __ANYWHERE __half __sum(__half _a, __half _b) { return __COMPUTE(float_add, _a.value, _b.value); }
    template <bool _is_upper> static __ANYWHERE __half __difference(__half _a, __half _b) { return __COMPUTE(float_subtract, _a.value, _b.value); }
    template <bool _is_upper> static __ANYWHERE __half __product(__half _a, __half _b) { return __COMPUTE(float_multiply, _a.value, _b.value); }
    template <bool _is_upper> static __ANYWHERE __half __minimum(__half _a, __half _b) { return __COMPUTE(float_minimum, _a.value, _b.value); }
    template <bool _is_upper> static __ANYWHERE __half __maximum(__half _a, __half _b) { return __COMPUTE(float_maximum, _a.value, _b.value); }
    template <bool _is_upper> static __ANYWHERE __half __fma(__half _a, __half _b, __half _c) { return __COMPUTE(fused_multiply_add, _a.value, _b.value, _c.value); }
    template <bool _is_upper> static __ANYWHERE __half __rectified(__half _a) {
        return __COMPUTE(select, __stagesim::__instruction<bool>("float_less_equal paired", _a.value, _Float16(0)), _Float16(0), _a.value);
    }
#undef __COMPUTE
    template <bool> static __ANYWHERE __half __quotient(__half _a, __half _b) { return __stagesim::__instruction<_Float16>("float_divide", _a.value, _b.value); }
    __ANYWHERE __half __absolute() const { return __stagesim::__instruction<_Float16>("float_absolute", value); }
    __ANYWHERE __half __negated() const { return __stagesim::__instruction<_Float16>("float_negate", value); }
    // clang-format on

    _Float16 value;
};

#define __Short __half
#define __Pair __half2
#define __SPELLING half
#include <stagesim/short_float.h>

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;

#define __ROUNDED(_suffix)                                                                                   \
    __ANYWHERE __half __float2half_##_suffix(float _value) {                                                 \
        return __stagesim::__instruction<_Float16>("resize_float " #_suffix, _value);                        \
    }                                                                                                        \
    __ANYWHERE __half __int2half_##_suffix(int _value) {                                                     \
        return __stagesim::__instruction<_Float16>("signed_to_float " #_suffix, _value);                     \
    }

__ROUNDED(rz)
__ROUNDED(ru)
__ROUNDED(rd)

#undef __ROUNDED

__ON_DEVICE __half atomicAdd(__half* _address, __half _value) {
    return __stagesim::__atomic<_Float16>("fadd", __stagesim::__relaxed, __stagesim::__device_scope, _address,
                                          _value.value);
}

__ON_DEVICE __half2 atomicAdd(__half2* _address, __half2 _value) {
    return {atomicAdd(&_address->x, _value.x), atomicAdd(&_address->y, _value.y)};
}

template <>
struct __stagesim::__registers<__half> {
    using type = _Float16;
};
#endif
