// What cooperative groups, barriers and pipelines share: one thread's asynchronous copies, and mbarriers.
#pragma once

#include <stagesim/base.h>
#include <stagesim/standard.h>

namespace cooperative_groups {
class thread_block;
}

namespace cuda {

/// A size in bytes, with the promise that it and both addresses are multiples of the alignment.
template <size_t _alignment>
struct aligned_size_t {
    static constexpr size_t align = _alignment;
    size_t value;

    __ANYWHERE explicit constexpr aligned_size_t(size_t _bytes) : value(_bytes) {}
    __ANYWHERE constexpr operator size_t() const { return value; }
};

} // namespace cuda

namespace __stagesim {

inline constexpr size_t __widest_piece = 16;

/// Who makes a copy together.
enum __team { __alone, __tile_of_block, __whole_block };

/// By whether a piece is of the widest size, and whether it is a team's.
inline constexpr const char* __copy_descriptions[2][2]{
    {"copy_async scope= element_bytes= alignment=", "copy_async collective scope= element_bytes= alignment="},
    {"copy_async bypasses_l1 scope= element_bytes= alignment=",
     "copy_async bypasses_l1 collective scope= element_bytes= alignment="}};

/// As in CUDA's own library, the widest pieces skip the first-level cache.
template <size_t _bytes, __team _team = __alone>
__ON_DEVICE void __copy_piece(void* _to, const void* _from, unsigned _bytes_read = _bytes) {
    constexpr const char* _description = __copy_descriptions[_bytes == __widest_piece][_team != __alone];
    constexpr int _scope = _team == __tile_of_block ? __thread_scope : __device_scope;
    __instruction(_description, _scope, _bytes, _bytes, _to, _from, _bytes_read);
}

__ON_DEVICE void __commit_copies() {
    __instruction("copy_commit");
}

__ON_DEVICE void __wait_for_copies(unsigned _pending_groups) {
    __instruction("copy_wait", _pending_groups);
}

/// The group of a copy that one thread makes alone.
struct __one_thread {
    static __ON_DEVICE unsigned thread_rank() { return 0; }
    static __ON_DEVICE constexpr unsigned size() { return 1; }
    static __ON_DEVICE void sync() {}
};

/// A group whose size is known when compiling may be a single thread.
template <class _Group, class = const bool>
inline constexpr __team __team_of = __is_same(_Group, cooperative_groups::thread_block) ? __whole_block : __tile_of_block;
template <class _Group>
inline constexpr __team __team_of<_Group, const decltype(sizeof(char[_Group::size()]) > 0)> =
    _Group::size() == 1 ? __alone : __tile_of_block;

/// Deals the pieces of a copy to the group's threads in turn. CUDA does not promise that order, so the pieces are
/// marked as collective.
template <size_t _piece, class _Group>
__ON_DEVICE void __copy_pieces(const _Group& _group, void* _to, const void* _from, size_t _start,
                               size_t _end) {
    const size_t _step = _piece * _group.size();
    for (size_t _offset = _start + _piece * _group.thread_rank(); _offset < _end; _offset += _step) {
        __copy_piece<_piece, __team_of<_Group>>(static_cast<char*>(_to) + _offset,
                                                static_cast<const char*>(_from) + _offset);
    }
}

template <size_t _alignment, class _Group>
__ON_DEVICE void __copy_together(const _Group& _group, void* _to, const void* _from,
                                 cuda::aligned_size_t<_alignment> _bytes) {
    __copy_pieces<(_alignment < __widest_piece ? _alignment : __widest_piece)>(_group, _to, _from, 0, _bytes);
}

/// A card copies pieces of less than four bytes at once, but CUDA does not promise that, so they stay
/// asynchronous.
template <size_t _alignment, class _Group>
__ON_DEVICE void __copy_together(const _Group& _group, void* _to, const void* _from, size_t _bytes) {
    constexpr size_t _word = 4;
    constexpr size_t _piece = _alignment < _word            ? _word
                              : _alignment < __widest_piece ? _alignment
                                                            : __widest_piece;
    const bool _is_aligned = _alignment >= _word || (uintptr_t(_to) | uintptr_t(_from)) % _word == 0;
    const size_t _in_pieces = _is_aligned ? _bytes - _bytes % _piece : 0;
    __copy_pieces<_piece>(_group, _to, _from, 0, _in_pieces);
    if (_in_pieces != _bytes) {
        __copy_pieces<1>(_group, _to, _from, _in_pieces, _bytes);
    }
}

template <class _Type>
inline constexpr size_t __alignment_of = alignof(_Type);
template <>
inline constexpr size_t __alignment_of<void> = 1;

/// Copies in the widest pieces that an aligned size, or else the types' alignment, allows.
template <class _Group, class _To, class _From, class _Size>
__ON_DEVICE void __copy(const _Group& _group, _To* _to, const _From* _from, _Size _bytes) {
    if constexpr (__team_of<_Group> == __whole_block) {
        __instruction("begin_group_copy", _to, _from, size_t(_bytes));
    }
    if constexpr (__is_class(_Size)) {
        __copy_together(_group, _to, _from, _bytes);
    } else {
        constexpr size_t _alignment =
            __alignment_of<_To> < __alignment_of<_From> ? __alignment_of<_To> : __alignment_of<_From>;
        __copy_together<_alignment>(_group, _to, _from, size_t(_bytes));
    }
}

/// PTX's mbarrier, with its usual orders: an arrival releases, and a test that succeeds acquires.
namespace __mbarrier {

template <class _Result = void, class... _Operands>
__ON_DEVICE _Result __use(const char* _description, int _order, const void* _barrier,
                          _Operands... _operands) {
    return __instruction<_Result>(_description, _order, int(__block_scope), sizeof(uint64_t), _barrier,
                                  _operands...);
}

#define __MBARRIER(_opcode) "mbarrier_" #_opcode " order= scope= alignment="

__ON_DEVICE void __init(void* _barrier, unsigned _arrivals) {
    __use(__MBARRIER(init), __relaxed, _barrier, _arrivals);
}

__ON_DEVICE void __invalidate(void* _barrier) {
    __use(__MBARRIER(invalidate), __relaxed, _barrier);
}

__ON_DEVICE uint64_t __arrive(void* _barrier, unsigned _count = 1, int _order = __release) {
    return __use<uint64_t>(__MBARRIER(arrive), _order, _barrier, _count);
}

__ON_DEVICE uint64_t __arrive_without_completing(void* _barrier, unsigned _count) {
    return __use<uint64_t>(__MBARRIER(arrive) " no_complete", __release, _barrier, _count);
}

__ON_DEVICE uint64_t __expect_and_arrive(void* _barrier, unsigned _count, unsigned _bytes,
                                         int _order = __release) {
    return __use<uint64_t>(__MBARRIER(arrive), _order, _barrier, _count, _bytes);
}

__ON_DEVICE uint64_t __arrive_and_drop(void* _barrier) {
    return __use<uint64_t>(__MBARRIER(arrive_drop), __release, _barrier, 1U);
}

__ON_DEVICE void __expect(void* _barrier, unsigned _bytes) {
    __use(__MBARRIER(expect), __relaxed, _barrier, _bytes);
}

/// Arrives once this thread's earlier copies have completed. With `_counts_itself` it also adds a pending
/// arrival, so it only delays the phase.
__ON_DEVICE void __track_copies(void* _barrier, bool _counts_itself = true) {
    __use(__MBARRIER(track_copies), __relaxed, _barrier, _counts_itself);
}

__ON_DEVICE bool __test(const void* _barrier, uint64_t _token, int _order = __acquire) {
    return __use<bool>(__MBARRIER(test), _order, _barrier, _token);
}

__ON_DEVICE bool __test_parity(const void* _barrier, unsigned _parity, int _order = __acquire) {
    return __use<bool>(__MBARRIER(test_parity), _order, _barrier, _parity);
}

__ON_DEVICE void __wait_parity(const void* _barrier, unsigned _parity) {
    while (!__test_parity(_barrier, _parity)) {
    }
}

#undef __MBARRIER

} // namespace __mbarrier
} // namespace __stagesim
