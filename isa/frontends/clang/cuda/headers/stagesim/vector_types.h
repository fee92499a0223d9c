// float4 and the like, with the sizes and alignments of the CUDA Programming Guide. C files include it too.
#pragma once

#include <stagesim/host/declarations.h>

#ifdef __cplusplus
#define __MAKER __host__ __device__ inline constexpr
#define __LITERAL(_Vector)
#else
#define __MAKER static inline
#define __LITERAL(_Vector) (_Vector)
#endif

#define __VECTORS(_name, _Scalar)                                                                            \
    typedef struct _name##1 {                                                                                \
        _Scalar x;                                                                                           \
    } _name##1;                                                                                              \
    typedef struct __align__(2 * sizeof(_Scalar)) _name##2 {                                                 \
        _Scalar x, y;                                                                                        \
    } _name##2;                                                                                              \
    typedef struct _name##3 {                                                                                \
        _Scalar x, y, z;                                                                                     \
    } _name##3;                                                                                              \
    typedef struct __align__(sizeof(_Scalar) < 8 ? 4 * sizeof(_Scalar) : 16) _name##4 {                      \
        _Scalar x, y, z, w;                                                                                  \
    } _name##4;                                                                                              \
    __MAKER _name##1 make_##_name##1(_Scalar _x) {                                                           \
        return __LITERAL(_name##1){_x};                                                                      \
    }                                                                                                        \
    __MAKER _name##2 make_##_name##2(_Scalar _x, _Scalar _y) {                                               \
        return __LITERAL(_name##2){_x, _y};                                                                  \
    }                                                                                                        \
    __MAKER _name##3 make_##_name##3(_Scalar _x, _Scalar _y, _Scalar _z) {                                   \
        return __LITERAL(_name##3){_x, _y, _z};                                                              \
    }                                                                                                        \
    __MAKER _name##4 make_##_name##4(_Scalar _x, _Scalar _y, _Scalar _z, _Scalar _w) {                       \
        return __LITERAL(_name##4){_x, _y, _z, _w};                                                          \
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

typedef struct dim3 {
    unsigned x, y, z;

#ifdef __cplusplus
    __MAKER dim3(unsigned _x = 1, unsigned _y = 1, unsigned _z = 1) : x(_x), y(_y), z(_z) {}
    __MAKER dim3(uint3 _size) : x(_size.x), y(_size.y), z(_size.z) {}
    __MAKER operator uint3() const { return {x, y, z}; }
#endif
} dim3;

#undef __VECTORS
#undef __LITERAL
#undef __MAKER
