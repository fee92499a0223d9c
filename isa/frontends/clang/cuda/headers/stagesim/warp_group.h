// What the cooperative groups inside one warp have in common.
#pragma once

#include <stagesim/synchronization.h>
#include <stagesim/thread_scope.h>

namespace __stagesim {

/// Recursion keeps every index constant, so that the words stay in registers.
template <size_t _count>
__ON_DEVICE void __shuffle_words(const char* _opcode, unsigned _mask, int* _words, unsigned _lane,
                                 unsigned _width) {
    if constexpr (_count > 0) {
        *_words = __instruction<int>(_opcode, _mask, *_words, _lane, _width);
        __shuffle_words<_count - 1>(_opcode, _mask, _words + 1, _lane, _width);
    }
}

/// Shuffles a value of any type. A struct goes in words where its size allows.
template <class _Type>
__ON_DEVICE _Type __shuffle(const char* _opcode, unsigned _mask, _Type _value, unsigned _lane,
                            unsigned _width) {
    if constexpr (__is_scalar(_Type) && sizeof(_Type) >= sizeof(int)) {
        return __instruction<_Type>(_opcode, _mask, _value, _lane, _width);
    } else if constexpr (__is_scalar(_Type)) {
        return static_cast<_Type>(__shuffle(_opcode, _mask, static_cast<int>(_value), _lane, _width));
    } else {
        constexpr size_t _count = (sizeof(_Type) + sizeof(int) - 1) / sizeof(int);
        int _words[_count] = {};
        __builtin_memcpy(_words, &_value, sizeof(_Type));
        __shuffle_words<_count>(_opcode, _mask, _words, _lane, _width);
        __builtin_memcpy(&_value, _words, sizeof(_Type));
        return _value;
    }
}

/// Shared memory through which the warps of a large tile exchange values.
template <class _Type>
__ON_DEVICE _Type* __slot_per_warp() {
    constexpr unsigned _most_warps = 32;
    alignas(_Type) __shared__ char __tile_exchange[_most_warps * sizeof(_Type)];
    return reinterpret_cast<_Type*>(__tile_exchange);
}

/// `_Group` must provide `__lanes()`, its lane mask, and `__by_rank()`, which renumbers a mask by rank.
template <class _Group>
class __warp_group {
public:
    static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_block;

    __device__ void sync() const { __syncwarp(__self().__lanes()); }
    __device__ int any(int _predicate) const { return __any_sync(__self().__lanes(), _predicate); }
    __device__ int all(int _predicate) const { return __all_sync(__self().__lanes(), _predicate); }
    __device__ unsigned ballot(int _predicate) const {
        return __self().__by_rank(__ballot_sync(__self().__lanes(), _predicate));
    }

    template <class _Type>
    __device__ unsigned match_any(_Type _value) const {
        return __self().__by_rank(__match_any_sync(__self().__lanes(), _value));
    }
    template <class _Type>
    __device__ unsigned match_all(_Type _value, int& _all_agree) const {
        return __self().__by_rank(__match_all_sync(__self().__lanes(), _value, &_all_agree));
    }

private:
    __device__ const _Group& __self() const { return static_cast<const _Group&>(*this); }
};

} // namespace __stagesim
