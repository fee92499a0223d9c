// The type-casting intrinsics, such as __float2int_rn and __float_as_int.
#pragma once

#include <stagesim/base.h>

#define __CONVERSION(_name, _To, _From, _description)                                                        \
    __ON_DEVICE _To _name(_From _value) {                                                                    \
        return __stagesim::__instruction<_To>(_description, _value);                                         \
    }

#define __ROUNDED(_name, _To, _From, _opcode)                                                                \
    __CONVERSION(_name##_rn, _To, _From, #_opcode " rn")                                                     \
    __CONVERSION(_name##_rz, _To, _From, #_opcode " rz")                                                     \
    __CONVERSION(_name##_ru, _To, _From, #_opcode " ru")                                                     \
    __CONVERSION(_name##_rd, _To, _From, #_opcode " rd")

#define __BOTH_WAYS(_Float, _integer, _Integer, _signedness)                                                 \
    __ROUNDED(__##_Float##2##_integer, _Integer, _Float, float_to_##_signedness)                             \
    __ROUNDED(__##_integer##2##_Float, _Float, _Integer, _signedness##_to_float)

__BOTH_WAYS(float, int, int, signed)
__BOTH_WAYS(float, uint, unsigned, unsigned)
__BOTH_WAYS(float, ll, long long, signed)
__BOTH_WAYS(float, ull, unsigned long long, unsigned)
__BOTH_WAYS(double, int, int, signed)
__BOTH_WAYS(double, uint, unsigned, unsigned)
__BOTH_WAYS(double, ll, long long, signed)
__BOTH_WAYS(double, ull, unsigned long long, unsigned)
__ROUNDED(__double2float, float, double, resize_float)

__CONVERSION(__float_as_int, int, float, "bitcast")
__CONVERSION(__float_as_uint, unsigned, float, "bitcast")
__CONVERSION(__int_as_float, float, int, "bitcast")
__CONVERSION(__uint_as_float, float, unsigned, "bitcast")
__CONVERSION(__double_as_longlong, long long, double, "bitcast")
__CONVERSION(__longlong_as_double, double, long long, "bitcast")

#undef __BOTH_WAYS
#undef __CONVERSION
#undef __ROUNDED

__ON_DEVICE int __double2hiint(double _value) {
    return static_cast<int>(__double_as_longlong(_value) >> 32);
}

__ON_DEVICE int __double2loint(double _value) {
    return static_cast<int>(__double_as_longlong(_value));
}

__ON_DEVICE double __hiloint2double(int _high, int _low) {
    return __longlong_as_double(static_cast<unsigned long long>(_high) << 32 | static_cast<unsigned>(_low));
}
