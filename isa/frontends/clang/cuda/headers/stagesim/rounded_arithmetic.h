// __fadd_rn and the like, which round as their names say, and are never fused with their neighbours.
#pragma once

#include <stagesim/base.h>

#define __BINARY(_name, _Real, _opcode, _mode)                                                               \
    __ON_DEVICE _Real _name##_##_mode(_Real _a, _Real _b) {                                                  \
        return __stagesim::__instruction<_Real>(#_opcode " " #_mode, _a, _b);                                \
    }

#define __ROUNDED(_prefix, _fma, _Real, _mode)                                                               \
    __BINARY(_prefix##add, _Real, float_add, _mode)                                                          \
    __BINARY(_prefix##sub, _Real, float_subtract, _mode)                                                     \
    __BINARY(_prefix##mul, _Real, float_multiply, _mode)                                                     \
    __BINARY(_prefix##div, _Real, float_divide, _mode)                                                       \
    __ON_DEVICE _Real _prefix##rcp_##_mode(_Real _a) {                                                       \
        return _prefix##div_##_mode(1, _a);                                                                  \
    }                                                                                                        \
    __ON_DEVICE _Real _prefix##sqrt_##_mode(_Real _a) {                                                      \
        return __stagesim::__instruction<_Real>("sqrt " #_mode, _a);                                         \
    }                                                                                                        \
    __ON_DEVICE _Real _fma##_##_mode(_Real _a, _Real _b, _Real _c) {                                         \
        return __stagesim::__instruction<_Real>("fused_multiply_add " #_mode, _a, _b, _c);                   \
    }

#define __ARITHMETIC(_mode)                                                                                  \
    __ROUNDED(__f, __fmaf, float, _mode)                                                                     \
    __ROUNDED(__d, __fma, double, _mode)

__ARITHMETIC(rn)
__ARITHMETIC(rz)
__ARITHMETIC(ru)
__ARITHMETIC(rd)

#undef __ARITHMETIC
#undef __BINARY
#undef __ROUNDED
