// bfloat16: the upper half of a float. The ISA keeps one as its 16 bits.
#pragma once

#ifndef __CUDA__
#include <stagesim/host/short_floats.h>
#else
#include <cuda_fp16.h>

struct __nv_bfloat16 {
    using _Number = float;

    __nv_bfloat16() = default;
    template <class _Type, class = __stagesim::__only_if<__is_arithmetic(_Type)>>
    __ANYWHERE __nv_bfloat16(_Type _value) : bits(__rounded<false>(__as_float(_value)).bits) {}

    __ANYWHERE operator float() const { return __uint_as_float(unsigned{bits} << __dropped_bits); }

    __ANYWHERE _Number __number() const { return *this; }
    __ANYWHERE unsigned short __bits() const { return bits; }
    static __ANYWHERE __nv_bfloat16 __from_bits(unsigned short _bits) {
        __nv_bfloat16 _value;
        _value.bits = _bits;
        return _value;
    }

    // clang-format off
    template <bool _is_upper, class _Bits, class... _Others>
    static __ANYWHERE __nv_bfloat16 __compute(const char* _alone, const char* _paired, _Bits _first, _Others... _others) {
        if constexpr (_is_upper) return __from_bits(__stagesim::__instruction<_Bits>(_paired, _first, _others...));
        else return __from_bits(__stagesim::__instruction<_Bits>(_alone, _first, _others...));
    }
#define __COMPUTE(_opcode, ...) __compute<_is_upper>(#_opcode, #_opcode " paired", __VA_ARGS__)
#define __FUNCTION template <bool _is_upper> static __ANYWHERE __nv_bfloat16
    __FUNCTION __rounded(float _a) { return __COMPUTE(float_to_bfloat, __float_as_uint(_a)); }
    __FUNCTION __fma(__nv_bfloat16 _a, __nv_bfloat16 _b, __nv_bfloat16 _c) {
        __stagesim::__needs(__stagesim::__ampere, "__hfma on bfloat16");
        return __COMPUTE(bfloat_fma, _a.bits, _b.bits, _c.bits);
    }
    __FUNCTION __sum(__nv_bfloat16 _a, __nv_bfloat16 _b) { return __COMPUTE(bfloat_fma, _a.bits, __one, _b.bits); }
    __FUNCTION __difference(__nv_bfloat16 _a, __nv_bfloat16 _b) { return __COMPUTE(bfloat_fma, _b.bits, __sign | __one, _a.bits); }
    /// Adding minus zero changes no product, not even the sign of a zero.
    __FUNCTION __product(__nv_bfloat16 _a, __nv_bfloat16 _b) { return __COMPUTE(bfloat_fma, _a.bits, _b.bits, __sign); }
    __FUNCTION __minimum(__nv_bfloat16 _a, __nv_bfloat16 _b) { return __COMPUTE(bfloat_minimum, _a.bits, _b.bits); }
    __FUNCTION __maximum(__nv_bfloat16 _a, __nv_bfloat16 _b) { return __COMPUTE(bfloat_maximum, _a.bits, _b.bits); }
    __FUNCTION __quotient(__nv_bfloat16 _a, __nv_bfloat16 _b) { return __rounded<_is_upper>(__fdividef(_a, _b)); }
    /// The NaN that arithmetic gives is a positive integer, and so is kept.
    __FUNCTION __rectified(__nv_bfloat16 _a) { return __COMPUTE(maximum_signed, _a.bits, short(0)); }
#undef __COMPUTE
#undef __FUNCTION
    __ANYWHERE __nv_bfloat16 __absolute() const { return __from_bits(bits & ~__sign); }
    __ANYWHERE __nv_bfloat16 __negated() const { return __from_bits(bits ^ __sign); }
    // clang-format on

    unsigned short bits;

private:
    static constexpr unsigned __dropped_bits = 16;
    static constexpr unsigned __sign = 0x8000;
    static constexpr unsigned __one = 0x3f80;

    /// A double that loses bits is cut and made odd, so that the second rounding cannot take it for a tie.
    template <class _Type>
    static __ANYWHERE float __as_float(_Type _value) {
        if constexpr (__is_same(_Type, double)) {
            const float _cut = __double2float_rz(_value);
            return __uint_as_float(__float_as_uint(_cut) | (_cut != _value));
        } else {
            return static_cast<float>(_value);
        }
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
#endif
