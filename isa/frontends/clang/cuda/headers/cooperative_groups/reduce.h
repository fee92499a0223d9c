// Reductions across a tile or a coalesced group. Inside a warp they order no memory.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

template <class _Type, class _Combine>
__ON_DEVICE auto reduce(const coalesced_group& _group, _Type _value, _Combine _combine) {
    return _group.shfl(cooperative_groups::inclusive_scan(_group, _value, _combine), _group.size() - 1);
}

template <unsigned _size, class _Type, class _Combine>
__ON_DEVICE auto reduce(const thread_block_tile<_size>& _tile, _Type _value, _Combine _combine) {
    using _Result = __decay(decltype(_combine(_value, _value)));
    constexpr const char* _operation = __operation_of<_Combine>;
    _Result _result = _value;
    if constexpr (_size > __stagesim::__warp_size) {
        _Result* _parts = __stagesim::__slot_per_warp<_Result>() + _tile.__first_warp();
        _result =
            cooperative_groups::reduce(thread_block_tile<__stagesim::__warp_size>(0, 1), _result, _combine);
        if (__stagesim::__lane() == 0) {
            _parts[_tile.thread_rank() / __stagesim::__warp_size] = _result;
        }
        _tile.sync();
        _result = _parts[0];
        for (unsigned _warp = 1; _warp < _size / __stagesim::__warp_size; ++_warp) {
            _result = _combine(_result, _parts[_warp]);
        }
        _tile.sync();
    } else if constexpr (__stagesim::__capability >= __stagesim::__ampere && _operation != nullptr &&
                         __is_integral(_Result) && sizeof(_Result) == sizeof(int)) {
        _result = __stagesim::__instruction<_Result>("wavefront_reduce operation=", _operation,
                                                     _tile.__lanes(), _result);
    } else {
#pragma unroll
        for (unsigned _distance = _size / 2; _distance > 0; _distance /= 2) {
            _result = _combine(_result, _tile.shfl_xor(_result, _distance));
        }
    }
    return _result;
}

/// One thread folds the group's result into an atomic, with relaxed order.
template <class _Group, class _Target, class _Type, class _Combine>
__ON_DEVICE void reduce_update_async(const _Group& _group, _Target&& _atomic, _Type _value,
                                     _Combine _combine) {
    const auto _result = cooperative_groups::reduce(_group, _value, _combine);
    if (_group.thread_rank() == 0) {
        __update(_atomic, _result, _combine);
    }
}

template <class _Group, class _Target, class _Type, class _Combine>
__ON_DEVICE void reduce_store_async(const _Group& _group, _Target&& _destination, _Type _value,
                                    _Combine _combine) {
    const auto _result = cooperative_groups::reduce(_group, _value, _combine);
    if (_group.thread_rank() != 0) {
        return;
    }
    if constexpr (__is_pointer(__decay(_Target))) {
        *_destination = _result;
    } else {
        _destination.store(_result, cuda::memory_order_relaxed);
    }
}

} // namespace cooperative_groups
