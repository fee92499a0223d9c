// float4 and the like, with the sizes and alignments of the CUDA Programming Guide.
#pragma once

#include <stagesim/base.h>

#define __VECTORS(_name, _Scalar)                                                                            \
    struct _name##1 {                                                                                        \
        _Scalar x;                                                                                           \
    };                                                                                                       \
    struct alignas(2 * sizeof(_Scalar)) _name##2 {                                                           \
        _Scalar x, y;                                                                                        \
    };                                                                                                       \
    struct _name##3 {                                                                                        \
        _Scalar x, y, z;                                                                                     \
    };                                                                                                       \
    struct alignas(sizeof(_Scalar) < 8 ? 4 * sizeof(_Scalar) : 16) _name##4 {                                \
        _Scalar x, y, z, w;                                                                                  \
    };                                                                                                       \
    __ANYWHERE constexpr _name##1 make_##_name##1(_Scalar _x) {                                              \
        return {_x};                                                                                         \
    }                                                                                                        \
    __ANYWHERE constexpr _name##2 make_##_name##2(_Scalar _x, _Scalar _y) {                                  \
        return {_x, _y};                                                                                     \
    }                                                                                                        \
    __ANYWHERE constexpr _name##3 make_##_name##3(_Scalar _x, _Scalar _y, _Scalar _z) {                      \
        return {_x, _y, _z};                                                                                 \
    }                                                                                                        \
    __ANYWHERE constexpr _name##4 make_##_name##4(_Scalar _x, _Scalar _y, _Scalar _z, _Scalar _w) {          \
        return {_x, _y, _z, _w};                                                                             \
    }

__VECTORS(char, signed char)
__VECTORS(uchar, unsigned char)
__VECTORS(short, short)
__VECTORS(ushort, unsigned short)
__VECTORS(int, int)
__VECTORS(uint, unsigned)
__VECTORS(long, long)
__VECTORS(ulong, unsigned long)
__VECTORS(longlong, long long)
__VECTORS(ulonglong, unsigned long long)
__VECTORS(float, float)
__VECTORS(double, double)

#undef __VECTORS

struct dim3 {
    unsigned x, y, z;

    __ANYWHERE constexpr dim3(unsigned _x = 1, unsigned _y = 1, unsigned _z = 1) : x(_x), y(_y), z(_z) {}
    __ANYWHERE constexpr dim3(uint3 _size) : x(_size.x), y(_size.y), z(_size.z) {}
    __ANYWHERE constexpr operator uint3() const { return {x, y, z}; }
};
