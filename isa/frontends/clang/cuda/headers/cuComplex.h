// Complex numbers, as pairs of a real and an imaginary part.
#pragma once

#include <stagesim/vector_types.h>
#ifndef __CUDA__
#include <math.h>
#endif

#define __COMPLEX(_Complex, _Real, _suffix)                                                                  \
    using _Complex = _Real##2;                                                                               \
    __ANYWHERE _Complex make_##_Complex(_Real _x, _Real _y) { return {_x, _y}; }                             \
    __ANYWHERE _Real cuCreal##_suffix(_Complex _a) { return _a.x; }                                          \
    __ANYWHERE _Real cuCimag##_suffix(_Complex _a) { return _a.y; }                                          \
    __ANYWHERE _Real cuCabs##_suffix(_Complex _a) { return hypot##_suffix(_a.x, _a.y); }                     \
    __ANYWHERE _Complex cuConj##_suffix(_Complex _a) { return {_a.x, -_a.y}; }                               \
    __ANYWHERE _Complex cuCadd##_suffix(_Complex _a, _Complex _b) { return {_a.x + _b.x, _a.y + _b.y}; }     \
    __ANYWHERE _Complex cuCsub##_suffix(_Complex _a, _Complex _b) { return {_a.x - _b.x, _a.y - _b.y}; }     \
    __ANYWHERE _Complex cuCmul##_suffix(_Complex _a, _Complex _b) {                                          \
        return {_a.x * _b.x - _a.y * _b.y, _a.x * _b.y + _a.y * _b.x};                                       \
    }                                                                                                        \
    __ANYWHERE _Complex cuCfma##_suffix(_Complex _a, _Complex _b, _Complex _c) {                             \
        return {_a.x * _b.x + _c.x - _a.y * _b.y, _a.x * _b.y + _c.y + _a.y * _b.x};                         \
    }                                                                                                        \
    __ANYWHERE _Complex cuCdiv##_suffix(_Complex _a, _Complex _b) {                                          \
        const _Real _size = cuCabs##_suffix(_b);                                                             \
        const _Complex _turned = cuCmul##_suffix(_a, {_b.x / _size, -_b.y / _size});                         \
        return {_turned.x / _size, _turned.y / _size};                                                       \
    }

__COMPLEX(cuFloatComplex, float, f)
__COMPLEX(cuDoubleComplex, double, )

#undef __COMPLEX

using cuComplex = cuFloatComplex;

__ANYWHERE cuComplex make_cuComplex(float _x, float _y) {
    return {_x, _y};
}

__ANYWHERE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex _a) {
    return {_a.x, _a.y};
}

__ANYWHERE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex _a) {
    return {float(_a.x), float(_a.y)};
}
