// The 16-bit floats as plain C and C++ files see them: to store and to convert.
#pragma once

#include <stagesim/vector_types.h>

#ifdef __cplusplus
struct __half {
    __half() = default;
    __half(double _value) : value(static_cast<_Float16>(_value)) {}
    operator float() const { return value; }

    _Float16 value;
};

struct __nv_bfloat16 {
    __nv_bfloat16() = default;
    __nv_bfloat16(float _value) {
        // Rounds to the nearest, and a tie to even. A NaN must not round to infinity.
        const unsigned _all = __builtin_bit_cast(unsigned, _value);
        bits = _value != _value ? 0x7fff : (_all + 0x7fff + (_all >> 16 & 1)) >> 16;
    }
    operator float() const { return __builtin_bit_cast(float, unsigned{bits} << 16); }

    unsigned short bits;
};

inline __half __float2half(float _value) { return _value; }
inline __half __float2half_rn(float _value) { return _value; }
inline float __half2float(__half _value) { return _value; }
inline __nv_bfloat16 __float2bfloat16(float _value) { return _value; }
inline __nv_bfloat16 __float2bfloat16_rn(float _value) { return _value; }
inline float __bfloat162float(__nv_bfloat16 _value) { return _value; }
#else
typedef struct __half { unsigned short bits; } __half;
typedef struct __nv_bfloat16 { unsigned short bits; } __nv_bfloat16;
#endif

typedef __half half;
typedef __nv_bfloat16 nv_bfloat16;
typedef struct __align__(4) __half2 { __half x, y; } __half2, half2;
typedef struct __align__(4) __nv_bfloat162 { __nv_bfloat16 x, y; } __nv_bfloat162, nv_bfloat162;
