// bfloat16: the upper half of a float. The ISA has no such type, so arithmetic is done in floats and rounded.
#pragma once

#include <cuda_fp16.h>

struct __nv_bfloat16 {
    using _Number = float;

    __nv_bfloat16() = default;
    template <class _Type, class = __stagesim::__only_if<__is_arithmetic(_Type)>>
    __ANYWHERE __nv_bfloat16(_Type _value) : bits(__round(static_cast<float>(_value))) {}

    __ANYWHERE operator float() const { return __uint_as_float(unsigned{bits} << __dropped_bits); }

    __ANYWHERE _Number __number() const { return *this; }
    __ANYWHERE unsigned short __bits() const { return bits; }
    static __ANYWHERE __nv_bfloat16 __from_bits(unsigned short _bits) {
        __nv_bfloat16 _value;
        _value.bits = _bits;
        return _value;
    }

    unsigned short bits;

private:
    static constexpr unsigned __dropped_bits = 16;

    /// Rounds to nearest, with ties to even.
    static __ANYWHERE unsigned short __round(float _value) {
        constexpr unsigned _not_a_number = 0x7fff;
        constexpr unsigned _below_half = (1U << (__dropped_bits - 1)) - 1;
        const unsigned _bits = __float_as_uint(_value);
        return _value != _value ? _not_a_number
                                : (_bits + _below_half + (_bits >> __dropped_bits & 1)) >> __dropped_bits;
    }
};

#define __Short __nv_bfloat16
#define __Pair __nv_bfloat162
#define __SPELLING bfloat16
#include <stagesim/short_float.h>

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

__ON_DEVICE __nv_bfloat16 atomicAdd(__nv_bfloat16* _address, __nv_bfloat16 _value) {
    unsigned short _seen = 0;
    unsigned short _assumed;
    do {
        _assumed = _seen;
        _seen = atomicCAS(&_address->bits, _assumed, (__nv_bfloat16::__from_bits(_assumed) + _value).bits);
    } while (_seen != _assumed);
    return __nv_bfloat16::__from_bits(_seen);
}

template <>
struct __stagesim::__registers<__nv_bfloat16> {
    using type = unsigned short;
};

__ON_DEVICE __nv_bfloat162 atomicAdd(__nv_bfloat162* _address, __nv_bfloat162 _value) {
    return {atomicAdd(&_address->x, _value.x), atomicAdd(&_address->y, _value.y)};
}
