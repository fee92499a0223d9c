// atomicAdd and the like. They are relaxed: alone, they order no other access.
#pragma once

#include <stagesim/vector_types.h>

namespace __stagesim {

/// The operands are a value and, for compare_exchange, the expected one.
template <class _Type, class _Result = _Type, class... _Operands>
__ON_DEVICE _Result __atomic(const char* _operation, int _order, int _scope, const volatile void* _address,
                             _Operands... _operands) {
    return __instruction<_Result>("atomic operation= order= scope= alignment=", _operation, _order, _scope,
                                  sizeof(_Type), _address, _operands...);
}

} // namespace __stagesim

/// Calls a macro with each suffix that an atomic function may have, and its scope.
#define __AT_EVERY_SCOPE(_macro, ...)                                                                        \
    _macro(, __stagesim::__device_scope, __VA_ARGS__) _macro(_block, __stagesim::__block_scope, __VA_ARGS__) \
        _macro(_system, __stagesim::__system_scope, __VA_ARGS__)

#define __UPDATE(_suffix, _scope, _name, _operation, _Type)                                                  \
    __ON_DEVICE _Type _name##_suffix(_Type* _address, _Type _value) {                                        \
        return __stagesim::__atomic<_Type>(_operation, __stagesim::__relaxed, _scope, _address, _value);     \
    }

#define __COMPARE_AND_SWAP(_suffix, _scope, _Type)                                                           \
    __ON_DEVICE _Type atomicCAS##_suffix(_Type* _address, _Type _expected, _Type _value) {                   \
        return __stagesim::__atomic<_Type>("compare_exchange", __stagesim::__relaxed, _scope, _address,      \
                                           _value, _expected);                                               \
    }

#define __INTEGER_ATOMICS(_suffix, _scope, _Type)                                                            \
    __UPDATE(_suffix, _scope, atomicAdd, "add", _Type)                                                       \
    __UPDATE(_suffix, _scope, atomicExch, "exchange", _Type)                                                 \
    __UPDATE(_suffix, _scope, atomicMin, __stagesim::__minimum_of<_Type>, _Type)                             \
    __UPDATE(_suffix, _scope, atomicMax, __stagesim::__maximum_of<_Type>, _Type)                             \
    __UPDATE(_suffix, _scope, atomicAnd, "and", _Type)                                                       \
    __UPDATE(_suffix, _scope, atomicOr, "or", _Type)                                                         \
    __UPDATE(_suffix, _scope, atomicXor, "xor", _Type)                                                       \
    __COMPARE_AND_SWAP(_suffix, _scope, _Type)

/// A vector atomic is a separate atomic for each component.
#define __VECTOR_ATOMICS(_suffix, _scope, _Scalar)                                                           \
    __ON_LATER_DEVICES _Scalar##2 atomicAdd##_suffix(_Scalar##2 * _address, _Scalar##2 _value) {             \
        __stagesim::__needs(__stagesim::__hopper, "atomicAdd of a " #_Scalar "2");                           \
        return {atomicAdd##_suffix(&_address->x, _value.x), atomicAdd##_suffix(&_address->y, _value.y)};     \
    }                                                                                                        \
    __ON_LATER_DEVICES _Scalar##4 atomicAdd##_suffix(_Scalar##4 * _address, _Scalar##4 _value) {             \
        __stagesim::__needs(__stagesim::__hopper, "atomicAdd of a " #_Scalar "4");                           \
        return {atomicAdd##_suffix(&_address->x, _value.x), atomicAdd##_suffix(&_address->y, _value.y),      \
                atomicAdd##_suffix(&_address->z, _value.z), atomicAdd##_suffix(&_address->w, _value.w)};     \
    }

__AT_EVERY_SCOPE(__INTEGER_ATOMICS, int)
__AT_EVERY_SCOPE(__INTEGER_ATOMICS, unsigned)
__AT_EVERY_SCOPE(__INTEGER_ATOMICS, unsigned long long)
__AT_EVERY_SCOPE(__COMPARE_AND_SWAP, unsigned short)
__AT_EVERY_SCOPE(__UPDATE, atomicSub, "sub", int)
__AT_EVERY_SCOPE(__UPDATE, atomicSub, "sub", unsigned)
__AT_EVERY_SCOPE(__UPDATE, atomicInc, "inc", unsigned)
__AT_EVERY_SCOPE(__UPDATE, atomicDec, "dec", unsigned)
__AT_EVERY_SCOPE(__UPDATE, atomicMin, "min.s", long long)
__AT_EVERY_SCOPE(__UPDATE, atomicMax, "max.s", long long)
__AT_EVERY_SCOPE(__UPDATE, atomicAnd, "and", long long)
__AT_EVERY_SCOPE(__UPDATE, atomicOr, "or", long long)
__AT_EVERY_SCOPE(__UPDATE, atomicXor, "xor", long long)
__AT_EVERY_SCOPE(__UPDATE, atomicExch, "exchange", float)
__AT_EVERY_SCOPE(__UPDATE, atomicAdd, "fadd", float)
__AT_EVERY_SCOPE(__UPDATE, atomicAdd, "fadd", double)
__AT_EVERY_SCOPE(__VECTOR_ATOMICS, float)

#undef __AT_EVERY_SCOPE
#undef __COMPARE_AND_SWAP
#undef __INTEGER_ATOMICS
#undef __UPDATE
#undef __VECTOR_ATOMICS
