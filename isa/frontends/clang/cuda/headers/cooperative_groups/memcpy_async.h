// A group's asynchronous copies. Each call makes one commit group in every thread.
#pragma once

#include <cooperative_groups.h>
#include <stagesim/copies.h>

namespace cooperative_groups {

template <class _Group, class _Type, class _Size>
__ON_DEVICE void memcpy_async(const _Group& _group, _Type* _to, const _Type* _from, _Size _bytes) {
    __stagesim::__copy(_group, _to, _from, _bytes);
    __stagesim::__commit_copies();
}

/// In this overload the sizes count elements, and the smaller number of elements is copied.
template <class _Group, class _Type, class _ToSize, class _FromSize>
__ON_DEVICE void memcpy_async(const _Group& _group, _Type* _to, _ToSize _room, const _Type* _from,
                              _FromSize _available) {
    const size_t _bytes = sizeof(_Type) * (min)(size_t(_room), size_t(_available));
    if constexpr (__is_class(_ToSize) && __is_same(_ToSize, _FromSize)) {
        cooperative_groups::memcpy_async(_group, _to, _from, _ToSize(_bytes));
    } else {
        cooperative_groups::memcpy_async(_group, _to, _from, _bytes);
    }
}

/// Waits for all but the newest copies, and synchronises the group.
template <unsigned _pending, class _Group>
__ON_DEVICE void wait_prior(const _Group& _group) {
    __stagesim::__wait_for_copies(_pending);
    _group.sync();
}

template <class _Group>
__ON_DEVICE void wait(const _Group& _group) {
    cooperative_groups::wait_prior<0>(_group);
}

} // namespace cooperative_groups
