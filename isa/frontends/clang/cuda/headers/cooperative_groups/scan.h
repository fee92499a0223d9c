// The operators of cooperative groups, and scans across tiles and coalesced groups.
#pragma once

#include <cooperative_groups.h>
#include <cuda/atomic>

namespace cooperative_groups {

/// The ISA's name for what a function object does, if it has one.
template <class _Combine>
inline constexpr const char* __operation_of = nullptr;

#define __OPERATOR(_name, _operation, _result)                                                               \
    template <class _Type>                                                                                   \
    struct _name {                                                                                           \
        __device__ _Type operator()(_Type _a, _Type _b) const {                                              \
            return _result;                                                                                  \
        }                                                                                                    \
    };                                                                                                       \
    template <class _Type>                                                                                   \
    inline constexpr const char* __operation_of<_name<_Type>> = _operation;

__OPERATOR(plus, __stagesim::__sum_of<_Type>, _a + _b)
__OPERATOR(less, __stagesim::__minimum_of<_Type>, _b < _a ? _b : _a)
__OPERATOR(greater, __stagesim::__maximum_of<_Type>, _a < _b ? _b : _a)
__OPERATOR(bit_and, "and", (_a & _b))
__OPERATOR(bit_or, "or", _a | _b)
__OPERATOR(bit_xor, "xor", _a ^ _b)

#undef __OPERATOR

/// Combines a value into an atomic, and gives what it held before.
template <class _Target, class _Type, class _Combine>
__ON_DEVICE _Type __update(_Target& _atomic, _Type _value, _Combine _combine) {
    if constexpr (__operation_of<_Combine> != nullptr && __is_arithmetic(_Type)) {
        return _atomic.__fetch(__operation_of<_Combine>, _value, cuda::memory_order_relaxed);
    } else {
        _Type _before = _atomic.load(cuda::memory_order_relaxed);
        while (
            !_atomic.compare_exchange_weak(_before, _combine(_before, _value), cuda::memory_order_relaxed)) {
        }
        return _before;
    }
}

template <class _Group, class _Type, class _Combine = plus<_Type>>
__ON_DEVICE _Type inclusive_scan(const _Group& _group, _Type _value, _Combine _combine = {}) {
#pragma unroll
    for (unsigned _distance = 1; _distance < _group.size(); _distance *= 2) {
        const _Type _earlier = _group.shfl_up(_value, _distance);
        if (_group.thread_rank() >= _distance) {
            _value = _combine(_earlier, _value);
        }
    }
    return _value;
}

template <class _Group, class _Type, class _Combine = plus<_Type>>
__ON_DEVICE _Type exclusive_scan(const _Group& _group, _Type _value, _Combine _combine = {}) {
    const _Type _earlier = _group.shfl_up(cooperative_groups::inclusive_scan(_group, _value, _combine), 1);
    return _group.thread_rank() == 0 ? _Type{} : _earlier;
}

/// A tile of several warps scans within each, and then adds the totals of the warps before.
template <bool _is_inclusive, unsigned _size, class _Type, class _Combine>
__ON_DEVICE _Type __scan_warps(const thread_block_tile<_size>& _tile, _Type _value, _Combine _combine) {
    const thread_block_tile<__stagesim::__warp_size> _warp(0, 1);
    const unsigned _own = _tile.thread_rank() / __stagesim::__warp_size;
    _Type* _totals = __stagesim::__slot_per_warp<_Type>() + _tile.__first_warp();
    _value = cooperative_groups::inclusive_scan(_warp, _value, _combine);
    if (_warp.thread_rank() == __stagesim::__warp_size - 1) {
        _totals[_own] = _value;
    }
    bool _has_value = true;
    if constexpr (!_is_inclusive) {
        _value = _warp.shfl_up(_value, 1);
        _has_value = _warp.thread_rank() != 0;
    }
    _tile.sync();
    for (unsigned _earlier = _own; _earlier-- > 0; _has_value = true) {
        _value = _has_value ? _combine(_totals[_earlier], _value) : _totals[_earlier];
    }
    _tile.sync();
    return _has_value ? _value : _Type{};
}

#define __SCAN_OF_WARPS(_name, _is_inclusive)                                                                \
    template <unsigned _size, class _Parent, class _Type, class _Combine = plus<_Type>>                      \
    __ON_DEVICE __stagesim::__only_if<(_size > __stagesim::__warp_size), _Type> _name(                       \
        const thread_block_tile<_size, _Parent>& _tile, _Type _value, _Combine _combine = {}) {              \
        return __scan_warps<_is_inclusive, _size>(_tile, _value, _combine);                                  \
    }

__SCAN_OF_WARPS(inclusive_scan, true)
__SCAN_OF_WARPS(exclusive_scan, false)

#undef __SCAN_OF_WARPS

/// The last thread combines the group's total into an atomic, and every thread gets its old value.
template <class _Group, class _Target, class _Type, class _Combine>
__ON_DEVICE _Type __update_by_last(const _Group& _group, _Target& _atomic, _Type _inclusive,
                                   _Combine _combine) {
    const unsigned _last = _group.size() - 1;
    return _group.shfl(_group.thread_rank() == _last ? __update(_atomic, _inclusive, _combine) : _Type{},
                       _last);
}

template <class _Group, class _Target, class _Type, class _Combine = plus<_Type>>
__ON_DEVICE _Type inclusive_scan_update(const _Group& _group, _Target&& _atomic, _Type _value,
                                        _Combine _combine = {}) {
    const _Type _inclusive = cooperative_groups::inclusive_scan(_group, _value, _combine);
    return _combine(__update_by_last(_group, _atomic, _inclusive, _combine), _inclusive);
}

template <class _Group, class _Target, class _Type, class _Combine = plus<_Type>>
__ON_DEVICE _Type exclusive_scan_update(const _Group& _group, _Target&& _atomic, _Type _value,
                                        _Combine _combine = {}) {
    const _Type _inclusive = cooperative_groups::inclusive_scan(_group, _value, _combine);
    const _Type _earlier = _group.shfl_up(_inclusive, 1);
    const _Type _before = __update_by_last(_group, _atomic, _inclusive, _combine);
    return _group.thread_rank() == 0 ? _before : _combine(_before, _earlier);
}

} // namespace cooperative_groups
