// The two 8-bit floats, alone and packed. They have conversions and no arithmetic.
#pragma once

#include <cuda_bf16.h>

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace __stagesim {

struct __fp8_format {
    static constexpr unsigned __sign = 0x80;
    static constexpr unsigned __nan = 0x7f;

    __ANYWHERE constexpr __fp8_format(__nv_fp8_interpretation_t _kind)
        : __fraction_bits(_kind == __NV_E4M3 ? 3 : 2), __bias(_kind == __NV_E4M3 ? 7 : 15),
          __largest(_kind == __NV_E4M3 ? 0x7e : 0x7b) {}

    int __fraction_bits;
    int __bias;
    /// The code of the largest finite number. The next is infinity in E5M2, and NaN in E4M3, which has no infinity.
    unsigned __largest;
};

/// Rounds the bits of a float or a double to nearest even.
template <int _fraction_bits, int _bias, class _Bits>
__ANYWHERE __nv_fp8_storage_t __to_fp8(_Bits _bits, __nv_saturation_t _saturation, __fp8_format _format) {
    constexpr _Bits _leading_one = _Bits(1) << _fraction_bits;
    constexpr _Bits _infinity = _Bits(2 * _bias + 1) << _fraction_bits;
    const _Bits _magnitude = _bits << 1 >> 1;
    const unsigned _sign = _bits == _magnitude ? 0 : __fp8_format::__sign;
    if (_magnitude > _infinity) {
        return __fp8_format::__nan;
    }
    const int _exponent = int(_magnitude >> _fraction_bits) - _bias + _format.__bias;
    const int _stored_exponent = _exponent < 1 ? 1 : _exponent;
    const int _dropped = _fraction_bits - _format.__fraction_bits + _stored_exponent - _exponent;
    if (_dropped > _fraction_bits + 1) {
        return _sign;
    }
    const _Bits _significand = _magnitude % _leading_one + _leading_one;
    const _Bits _nearly_half = (_Bits(1) << (_dropped - 1)) - 1;
    const unsigned _rounded = (_significand + _nearly_half + (_significand >> _dropped & 1)) >> _dropped;
    // The leading one, and any carry from rounding, add to the exponent.
    const unsigned _code = (unsigned(_stored_exponent - 1) << _format.__fraction_bits) + _rounded;
    const unsigned _limit = _format.__largest + (_saturation == __NV_NOSAT);
    return _sign | (_code < _limit ? _code : _limit);
}

__ANYWHERE float __from_fp8(unsigned _byte, __fp8_format _format) {
    const unsigned _code = _byte & ~__fp8_format::__sign;
    const int _exponent = _code >> _format.__fraction_bits;
    const unsigned _leading_one = 1U << _format.__fraction_bits;
    const unsigned _significand = _code % _leading_one + (_exponent == 0 ? 0 : _leading_one);
    float _value = float(_significand) * float(1U << (_exponent == 0 ? 0 : _exponent - 1)) *
                   (1.0f / float(_leading_one << (_format.__bias - 1)));
    if (_code > _format.__largest) {
        _value = _code % _leading_one == 0 ? __builtin_inff() : __builtin_nanf("");
    }
    return _code == _byte ? _value : -_value;
}

} // namespace __stagesim

#define __HOW __nv_saturation_t _saturation, __nv_fp8_interpretation_t _kind

__ANYWHERE __nv_fp8_storage_t __nv_cvt_float_to_fp8(float _value, __HOW) {
    return __stagesim::__to_fp8<__FLT_MANT_DIG__ - 1, __FLT_MAX_EXP__ - 1>(__builtin_bit_cast(uint32_t, _value),
                                                                          _saturation, _kind);
}

__ANYWHERE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double _value, __HOW) {
    return __stagesim::__to_fp8<__DBL_MANT_DIG__ - 1, __DBL_MAX_EXP__ - 1>(__builtin_bit_cast(uint64_t, _value),
                                                                          _saturation, _kind);
}

__ANYWHERE __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw _value, __HOW) {
    return __nv_cvt_float_to_fp8(float(__builtin_bit_cast(_Float16, _value.x)), _saturation, _kind);
}

__ANYWHERE __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw _value, __HOW) {
    return __nv_cvt_float_to_fp8(__builtin_bit_cast(float, unsigned{_value.x} << 16), _saturation, _kind);
}

#define __OF_PAIR(_name, _Pair)                                                                              \
    __ANYWHERE __nv_fp8x2_storage_t __nv_cvt_##_name##2_to_fp8x2(_Pair _value, __HOW) {                      \
        return __nv_cvt_##_name##_to_fp8({_value.x}, _saturation, _kind) |                                   \
               __nv_cvt_##_name##_to_fp8({_value.y}, _saturation, _kind) << 8;                               \
    }

__OF_PAIR(float, float2)
__OF_PAIR(double, double2)
__OF_PAIR(halfraw, __half2_raw)
__OF_PAIR(bfloat16raw, __nv_bfloat162_raw)

#undef __HOW
#undef __OF_PAIR

__ANYWHERE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t _value, __nv_fp8_interpretation_t _kind) {
    return {__builtin_bit_cast(unsigned short, _Float16(__stagesim::__from_fp8(_value, _kind)))};
}

__ANYWHERE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t _value, __nv_fp8_interpretation_t _kind) {
    return {__nv_cvt_fp8_to_halfraw(_value, _kind).x, __nv_cvt_fp8_to_halfraw(_value >> 8, _kind).x};
}

// The constructors saturate.
#define __FP8_TYPES(_name, _kind)                                                                            \
    struct __nv_fp8_##_name {                                                                                \
        __nv_fp8_storage_t __x;                                                                              \
                                                                                                             \
        __nv_fp8_##_name() = default;                                                                        \
        __ANYWHERE explicit __nv_fp8_##_name(double _a)                                                      \
            : __x(__nv_cvt_double_to_fp8(_a, __NV_SATFINITE, _kind)) {}                                      \
        template <class _Type, class = decltype(float(_Type()))>                                             \
        __ANYWHERE explicit __nv_fp8_##_name(_Type _a)                                                       \
            : __x(__nv_cvt_float_to_fp8(float(_a), __NV_SATFINITE, _kind)) {}                                \
        __ANYWHERE explicit operator float() const { return __stagesim::__from_fp8(__x, _kind); }            \
        __ANYWHERE explicit operator double() const { return float(*this); }                                 \
        __ANYWHERE explicit operator __half() const { return float(*this); }                                 \
        __ANYWHERE explicit operator __nv_bfloat16() const { return float(*this); }                          \
        __ANYWHERE explicit operator bool() const { return float(*this) != 0; }                              \
        __ANYWHERE explicit operator int() const { return int(float(*this)); }                               \
    };                                                                                                       \
    struct __nv_fp8x2_##_name {                                                                              \
        __nv_fp8x2_storage_t __x;                                                                            \
                                                                                                             \
        __nv_fp8x2_##_name() = default;                                                                      \
        template <class _Pair, class = decltype(_Pair::y)>                                                   \
        __ANYWHERE explicit __nv_fp8x2_##_name(_Pair _a)                                                     \
            : __x(__nv_fp8_##_name(_a.x).__x | __nv_fp8_##_name(_a.y).__x << 8) {}                           \
        __ANYWHERE explicit operator float2() const {                                                        \
            return {__stagesim::__from_fp8(__x & 0xff, _kind), __stagesim::__from_fp8(__x >> 8, _kind)};     \
        }                                                                                                    \
        __ANYWHERE explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, _kind); }      \
    };                                                                                                       \
    struct __nv_fp8x4_##_name {                                                                              \
        __nv_fp8x4_storage_t __x;                                                                            \
                                                                                                             \
        __nv_fp8x4_##_name() = default;                                                                      \
        template <class _Pair>                                                                               \
        __ANYWHERE __nv_fp8x4_##_name(_Pair _low, _Pair _high)                                               \
            : __x(__nv_fp8x2_##_name(_low).__x | unsigned{__nv_fp8x2_##_name(_high).__x} << 16) {}           \
        __ANYWHERE explicit __nv_fp8x4_##_name(float4 _a)                                                    \
            : __nv_fp8x4_##_name(float2{_a.x, _a.y}, float2{_a.z, _a.w}) {}                                  \
        __ANYWHERE explicit __nv_fp8x4_##_name(double4 _a)                                                   \
            : __nv_fp8x4_##_name(double2{_a.x, _a.y}, double2{_a.z, _a.w}) {}                                \
        __ANYWHERE explicit operator float4() const {                                                        \
            return {__stagesim::__from_fp8(__x & 0xff, _kind), __stagesim::__from_fp8(__x >> 8 & 0xff, _kind), \
                    __stagesim::__from_fp8(__x >> 16 & 0xff, _kind), __stagesim::__from_fp8(__x >> 24, _kind)}; \
        }                                                                                                    \
    };

__FP8_TYPES(e4m3, __NV_E4M3)
__FP8_TYPES(e5m2, __NV_E5M2)

#undef __FP8_TYPES
