// Cooperative groups: the grid, the cluster, the block, tiles and coalesced groups. Only `sync` orders memory.
#pragma once

#include <stagesim/thread_scope.h>
#include <stagesim/warp_group.h>

extern "C" __device__ void __stagesim_grid_barrier();

namespace cooperative_groups {

class thread_block {
public:
    struct arrival_token {};
    static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_block;

    static __ON_DEVICE void sync() { __syncthreads(); }
    static __ON_DEVICE unsigned thread_rank() {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    static __ON_DEVICE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static __ON_DEVICE unsigned size() { return num_threads(); }
    static __ON_DEVICE dim3 group_index() { return blockIdx; }
    static __ON_DEVICE dim3 thread_index() { return threadIdx; }
    static __ON_DEVICE dim3 dim_threads() { return blockDim; }
    static __ON_DEVICE dim3 group_dim() { return blockDim; }

    static __ON_DEVICE arrival_token barrier_arrive() {
        __stagesim::__unsupported("thread_block::barrier_arrive, unlike cuda::barrier,");
        return {};
    }
    static __ON_DEVICE void barrier_wait(arrival_token&&) {}
};

class grid_group {
public:
    static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_device;

    static __ON_DEVICE bool is_valid() { return true; }
    static __ON_DEVICE void sync() { __stagesim_grid_barrier(); }
    static __ON_DEVICE unsigned long long block_rank() {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __ON_DEVICE unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static __ON_DEVICE unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static __ON_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    static __ON_DEVICE unsigned long long size() { return num_threads(); }
    static __ON_DEVICE dim3 block_index() { return blockIdx; }
    static __ON_DEVICE dim3 dim_blocks() { return gridDim; }
    static __ON_DEVICE dim3 group_dim() { return gridDim; }
    static __ON_DEVICE dim3 dim_clusters() { return __clusterGridDimInClusters(); }
    static __ON_DEVICE dim3 cluster_index() { return __clusterIdx(); }
    static __ON_DEVICE unsigned long long num_clusters() { return num_blocks() / __clusterSizeInBlocks(); }
    static __ON_DEVICE unsigned long long cluster_rank() {
        const dim3 _index = cluster_index(), _count = dim_clusters();
        return (1ULL * _index.z * _count.y + _index.y) * _count.x + _index.x;
    }
};

class cluster_group {
public:
    struct arrival_token {};

    static __ON_DEVICE arrival_token barrier_arrive() {
        __cluster_barrier_arrive();
        return {};
    }
    static __ON_DEVICE void barrier_wait(arrival_token&& = {}) { __cluster_barrier_wait(); }
    static __ON_DEVICE void sync() { barrier_wait(barrier_arrive()); }
    static __ON_DEVICE unsigned block_rank() { return __clusterRelativeBlockRank(); }
    static __ON_DEVICE unsigned num_blocks() { return __clusterSizeInBlocks(); }
    static __ON_DEVICE unsigned thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    static __ON_DEVICE unsigned num_threads() { return num_blocks() * thread_block::size(); }
    static __ON_DEVICE unsigned size() { return num_threads(); }
    static __ON_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
    static __ON_DEVICE dim3 dim_blocks() { return __clusterDim(); }
    static __ON_DEVICE dim3 dim_threads() {
        const dim3 _blocks = dim_blocks();
        return dim3(_blocks.x * blockDim.x, _blocks.y * blockDim.y, _blocks.z * blockDim.z);
    }

    template <class _Type>
    static __ON_DEVICE _Type* map_shared_rank(_Type* _address, int _rank) {
        return (_Type*)__cluster_map_shared_rank((const void*)_address, _rank);
    }
};

/// Any lanes of one warp, ranked in order.
class coalesced_group : public __stagesim::__warp_group<coalesced_group> {
public:
    __device__ explicit coalesced_group(unsigned _lanes, unsigned _meta_rank = 0, unsigned _meta_size = 1)
        : __mask(_lanes), __meta_rank(_meta_rank), __meta_size(_meta_size) {}

    __device__ unsigned thread_rank() const { return __popc(__mask & ((1U << __stagesim::__lane()) - 1)); }
    __device__ unsigned num_threads() const { return __popc(__mask); }
    __device__ unsigned size() const { return num_threads(); }
    __device__ unsigned meta_group_rank() const { return __meta_rank; }
    __device__ unsigned meta_group_size() const { return __meta_size; }

    template <class _Type>
    __device__ _Type shfl(_Type _value, unsigned _rank) const {
        const unsigned _lane = __fns(__mask, 0, _rank % size() + 1);
        return __stagesim::__shuffle("shuffle_index", __mask, _value, _lane, __stagesim::__warp_size);
    }
    template <class _Type>
    __device__ _Type shfl_up(_Type _value, unsigned _distance) const {
        const unsigned _rank = thread_rank();
        return shfl(_value, _distance <= _rank ? _rank - _distance : _rank);
    }
    template <class _Type>
    __device__ _Type shfl_down(_Type _value, unsigned _distance) const {
        const unsigned _rank = thread_rank();
        return shfl(_value, _distance < size() - _rank ? _rank + _distance : _rank);
    }

    __device__ unsigned __lanes() const { return __mask; }
    __device__ unsigned __by_rank(unsigned _lanes) const {
        unsigned _ranks = 0;
        for (unsigned _rest = __mask, _rank = 0; _rest != 0; _rest &= _rest - 1, ++_rank) {
            _ranks |= unsigned((_lanes & _rest & -_rest) != 0) << _rank;
        }
        return _ranks;
    }

private:
    unsigned __mask;
    unsigned __meta_rank;
    unsigned __meta_size;
};

/// What a tile of at most a warp can do.
template <unsigned _size, bool = (_size <= __stagesim::__warp_size)>
class __tile : public __stagesim::__warp_group<__tile<_size>> {
public:
    static __ON_DEVICE unsigned thread_rank() { return __stagesim::__lane() % _size; }

#define __TILE_SHUFFLE(_name, _opcode)                                                                       \
    template <class _Type>                                                                                   \
    __device__ _Type _name(_Type _value, unsigned _lane) const {                                             \
        return __stagesim::__shuffle(#_opcode, __lanes(), _value, _lane, _size);                             \
    }

    __TILE_SHUFFLE(shfl, shuffle_index)
    __TILE_SHUFFLE(shfl_up, shuffle_up)
    __TILE_SHUFFLE(shfl_down, shuffle_down)
    __TILE_SHUFFLE(shfl_xor, shuffle_xor)

#undef __TILE_SHUFFLE

    static __ON_DEVICE unsigned __first_lane() {
        return _size == __stagesim::__warp_size ? 0 : __stagesim::__lane() & -_size;
    }
    static __ON_DEVICE unsigned __lanes() {
        return __stagesim::__whole_warp >> (__stagesim::__warp_size - _size) << __first_lane();
    }
    static __ON_DEVICE unsigned __by_rank(unsigned _lanes) { return _lanes >> __first_lane(); }
};

/// A tile of several warps synchronises at a named barrier.
template <unsigned _size>
class __tile<_size, false> {
public:
    static __ON_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % _size; }
    static __ON_DEVICE void sync() { __stagesim::__instruction("named_barrier_sync collective", __barrier(), _size); }
    static __ON_DEVICE int any(int _predicate) {
        return __stagesim::__instruction<int>("named_barrier_sync collective", __barrier(), _size, _predicate) != 0;
    }
    static __ON_DEVICE int all(int _predicate) { return !any(!_predicate); }

    template <class _Type>
    __device__ _Type shfl(_Type _value, unsigned _rank) const {
        _Type& _posted = __stagesim::__slot_per_warp<_Type>()[__first_warp()];
        if (thread_rank() == _rank % _size) {
            _posted = _value;
        }
        sync();
        const _Type _result = _posted;
        sync();
        return _result;
    }

    static __ON_DEVICE unsigned __first_warp() {
        return (thread_block::thread_rank() & -_size) / __stagesim::__warp_size;
    }

private:
    /// A tile's barrier is named after its middle warp, which no other tile of any size shares. These names follow
    /// the ones that kernels can use, since a card keeps such barriers in shared memory.
    static __ON_DEVICE unsigned __barrier() {
        constexpr unsigned _names_of_kernels = 16;
        return _names_of_kernels + __first_warp() + _size / __stagesim::__warp_size / 2;
    }
};

template <unsigned _size, class _Parent = void>
class thread_block_tile;

template <unsigned _size>
class thread_block_tile<_size, void> : public __tile<_size> {
    static_assert(_size != 0 && (_size & (_size - 1)) == 0 && _size <= 1024,
                  "a tile's size is a power of two");

public:
    static constexpr cuda::thread_scope thread_scope =
        _size == 1 ? cuda::thread_scope_thread : cuda::thread_scope_block;

    __device__ thread_block_tile(unsigned _meta_rank, unsigned _meta_size)
        : __meta_rank(_meta_rank), __meta_size(_meta_size) {}

    static __ON_DEVICE constexpr unsigned num_threads() { return _size; }
    static __ON_DEVICE constexpr unsigned size() { return _size; }
    __device__ unsigned meta_group_rank() const { return __meta_rank; }
    __device__ unsigned meta_group_size() const { return __meta_size; }

private:
    unsigned __meta_rank;
    unsigned __meta_size;
};

template <unsigned _size, class _Parent>
class thread_block_tile : public thread_block_tile<_size, void> {
public:
    __device__ explicit thread_block_tile(const _Parent& _parent)
        : thread_block_tile<_size, void>(_parent.thread_rank() / _size,
                                         (_parent.size() + _size - 1) / _size) {}
};

/// A block or some lanes of a warp, known only at run time.
class thread_group {
public:
    __device__ thread_group(const thread_block&) : __mask(0) {}
    template <class _Group>
    __device__ thread_group(const __stagesim::__warp_group<_Group>& _group)
        : __mask(static_cast<const _Group&>(_group).__lanes()) {}

    __device__ void sync() const { __is_block() ? thread_block::sync() : __syncwarp(__mask); }
    __device__ unsigned thread_rank() const {
        return __is_block() ? thread_block::thread_rank() : coalesced_group(__mask).thread_rank();
    }
    __device__ unsigned num_threads() const { return __is_block() ? thread_block::size() : __popc(__mask); }
    __device__ unsigned size() const { return num_threads(); }

    __device__ bool __is_block() const { return __mask == 0; }
    __device__ unsigned __lanes() const { return __mask; }

private:
    unsigned __mask;
};

/// Scratch space that older cards need for large tiles.
template <unsigned _threads = 1024>
struct block_tile_memory {};

__ON_DEVICE thread_block this_thread_block() {
    return {};
}

template <unsigned _threads>
__ON_DEVICE thread_block this_thread_block(block_tile_memory<_threads>&) {
    return {};
}

__ON_DEVICE cluster_group this_cluster() {
    return {};
}

__ON_DEVICE grid_group this_grid() {
    return {};
}

__ON_DEVICE thread_block_tile<1> this_thread() {
    return {0, 1};
}

__ON_DEVICE coalesced_group coalesced_threads() {
    return coalesced_group(__activemask());
}

template <unsigned _size, class _Parent>
__ON_DEVICE thread_block_tile<_size, _Parent> tiled_partition(const _Parent& _parent) {
    return thread_block_tile<_size, _Parent>(_parent);
}

__ON_DEVICE coalesced_group tiled_partition(const coalesced_group& _parent, unsigned _size) {
    const unsigned _tile = _parent.thread_rank() / _size;
    unsigned _lanes = 0;
    for (unsigned _rest = _parent.__lanes(), _rank = 0; _rest != 0; _rest &= _rest - 1, ++_rank) {
        _lanes |= _rank / _size == _tile ? _rest & -_rest : 0;
    }
    return coalesced_group(_lanes, _tile, (_parent.size() + _size - 1) / _size);
}

__ON_DEVICE thread_group tiled_partition(const thread_group& _parent, unsigned _size) {
    if (_size == 0 || _size > __stagesim::__warp_size || (_size & (_size - 1)) != 0) {
        __stagesim::__instruction("trap text=", "tiled_partition at run time needs a power of two up to 32");
    }
    if (!_parent.__is_block()) {
        return tiled_partition(coalesced_group(_parent.__lanes()), _size);
    }
    return coalesced_group(__stagesim::__whole_warp >> (__stagesim::__warp_size - _size)
                                                           << (__stagesim::__lane() & -_size));
}

template <class _Group, class _Label>
__ON_DEVICE coalesced_group labeled_partition(const _Group& _parent, _Label _label) {
    const unsigned _lanes = __stagesim::__instruction<unsigned>("match_any", _parent.__lanes(), _label);
    const unsigned _leader = __ffs(_lanes) - 1;
    const unsigned _leaders = __ballot_sync(_parent.__lanes(), __stagesim::__lane() == _leader);
    return coalesced_group(_lanes, __popc(_leaders & ((1U << _leader) - 1)), __popc(_leaders));
}

template <class _Group>
__ON_DEVICE coalesced_group binary_partition(const _Group& _parent, bool _predicate) {
    return labeled_partition(_parent, int(_predicate));
}

template <class _Group>
__ON_DEVICE void sync(const _Group& _group) {
    _group.sync();
}

template <class _Group>
__ON_DEVICE void synchronize(const _Group& _group) {
    _group.sync();
}

template <class _Group>
__ON_DEVICE auto thread_rank(const _Group& _group) {
    return _group.thread_rank();
}

template <class _Group>
__ON_DEVICE auto group_size(const _Group& _group) {
    return _group.size();
}

template <class _Group, class _Function, class... _Arguments>
__ON_DEVICE void invoke_one(const _Group& _group, _Function&& _function, _Arguments&&... _arguments) {
    if (_group.thread_rank() == 0) {
        _function(static_cast<_Arguments&&>(_arguments)...);
    }
}

template <class _Group, class _Function, class... _Arguments>
__ON_DEVICE auto invoke_one_broadcast(const _Group& _group, _Function&& _function,
                                      _Arguments&&... _arguments) {
    __decay(decltype(_function(static_cast<_Arguments&&>(_arguments)...))) _result{};
    if (_group.thread_rank() == 0) {
        _result = _function(static_cast<_Arguments&&>(_arguments)...);
    }
    return _group.shfl(_result, 0);
}

} // namespace cooperative_groups
