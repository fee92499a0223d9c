// Address spaces, and loads and stores with cache hints.
#pragma once

#include <stagesim/base.h>

// An address means the same in every space. One in shared memory survives being cut to 32 bits.
#define __ADDRESS_SPACE(_name, _Name, _space)                                                                \
    __ON_DEVICE size_t __cvta_generic_to_##_name(const void* _pointer) {                                     \
        return reinterpret_cast<size_t>(_pointer);                                                           \
    }                                                                                                        \
    __ON_DEVICE void* __cvta_##_name##_to_generic(size_t _address) {                                         \
        return reinterpret_cast<void*>(_address);                                                            \
    }                                                                                                        \
    __ON_DEVICE unsigned __is##_Name(const void* _pointer) {                                                 \
        return __stagesim::__instruction<bool>("in_space " _space, _pointer);                                \
    }

__ADDRESS_SPACE(global, Global, "global")
__ADDRESS_SPACE(shared, Shared, "local")
__ADDRESS_SPACE(constant, Constant, "constant")
__ADDRESS_SPACE(local, Local, "private")

#undef __ADDRESS_SPACE

/// CUTLASS and similar libraries declare this intrinsic themselves.
extern "C" __ON_DEVICE unsigned __nvvm_get_smem_pointer(void* _pointer) {
    return __cvta_generic_to_shared(_pointer);
}

namespace __stagesim {

/// A type's bits in the form that an instruction takes: itself, or a vector of its components.
template <class _Type, class = void>
struct __registers {
    using type = _Type;
};
template <class _Type>
struct __registers<_Type, decltype(void(&_Type::x))> {
    using _Component = typename __registers<decltype(_Type::x)>::type;
    using type = _Component __attribute__((ext_vector_type(sizeof(_Type) / sizeof(_Component))));
};

template <class _Type, class... _Attributes>
__ON_DEVICE _Type __load(const _Type* _address, const char* _description, _Attributes... _attributes) {
    using _Registers = typename __registers<_Type>::type;
    return __same_bits<_Type>(__instruction<_Registers>(_description, _attributes..., alignof(_Type), _address));
}

template <class _Type>
__ON_DEVICE _Type __load_past_l1(const _Type* _address) {
    return __load(_address, "load bypasses_l1 alignment=");
}

/// The caller promises that the kernel does not write there, so timing may move the load above stores.
template <class _Type>
__ON_DEVICE _Type __load_read_only(const _Type* _address) {
    return __load(_address, "load read_only alignment=");
}

} // namespace __stagesim

#define __LOAD(_name, _how)                                                                                  \
    template <class _Type>                                                                                   \
    __ON_DEVICE _Type _name(const _Type* _address) {                                                         \
        return _how(_address);                                                                               \
    }

#define __STORE(_name)                                                                                       \
    template <class _Type>                                                                                   \
    __ON_DEVICE void _name(_Type* _address, __stagesim::__exactly<_Type> _value) {                           \
        *_address = _value;                                                                                  \
    }

__LOAD(__ldg, __stagesim::__load_read_only)
__LOAD(__ldca, *)
__LOAD(__ldcs, *)
__LOAD(__ldlu, *)
__LOAD(__ldcg, __stagesim::__load_past_l1)
__LOAD(__ldcv, __stagesim::__load_past_l1)
__STORE(__stwb)
__STORE(__stcg)
__STORE(__stcs)
__STORE(__stwt)

#undef __LOAD
#undef __STORE
