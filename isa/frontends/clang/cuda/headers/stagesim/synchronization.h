// Barriers, fences, and the functions across a warp. `__syncthreads` itself is built into Clang.
#pragma once

#include <stagesim/base.h>

namespace __stagesim {

__ON_DEVICE void __fence(int _order, int _scope) {
    __instruction("fence order= scope=", _order, _scope, __all_fences);
}

__ON_DEVICE unsigned __lane() {
    return __instruction<unsigned>("lane_id");
}

} // namespace __stagesim

__ON_DEVICE int __syncthreads_count(int _predicate) {
    return __stagesim::__instruction<int>("barrier_count", _predicate);
}

__ON_DEVICE int __syncthreads_and(int _predicate) {
    return __stagesim::__instruction<int>("barrier_count", _predicate == 0) == 0;
}

__ON_DEVICE int __syncthreads_or(int _predicate) {
    return __syncthreads_count(_predicate) != 0;
}

__ON_DEVICE void __barrier_sync_count(unsigned _name, unsigned _threads) {
    __stagesim::__instruction("named_barrier_sync", _name, _threads);
}

__ON_DEVICE void __barrier_sync(unsigned _name) {
    __barrier_sync_count(_name, 0);
}

__ON_DEVICE void __syncwarp(unsigned _mask = __stagesim::__whole_warp) {
    __stagesim::__instruction("wavefront_barrier", _mask);
}

__ON_DEVICE void __threadfence_block() {
    __stagesim::__fence(__stagesim::__seq_cst, __stagesim::__block_scope);
}

__ON_DEVICE void __threadfence() {
    __stagesim::__fence(__stagesim::__seq_cst, __stagesim::__device_scope);
}

__ON_DEVICE void __threadfence_system() {
    __stagesim::__fence(__stagesim::__seq_cst, __stagesim::__system_scope);
}

/// stagesim's extension for `--acks manual`. It is a template so that a user's own `wait_ack` is preferred.
template <class = void>
__device__ void wait_ack();

/// Does nothing, since `__nanosleep` is allowed to sleep for no time at all.
__ON_DEVICE void __nanosleep(unsigned) {}

__ON_DEVICE unsigned __activemask() {
    return __stagesim::__instruction<unsigned>("active_mask");
}

__ON_DEVICE int __all_sync(unsigned _mask, int _predicate) {
    return __stagesim::__instruction<bool>("vote_all", _mask, _predicate);
}

__ON_DEVICE int __any_sync(unsigned _mask, int _predicate) {
    return __stagesim::__instruction<bool>("vote_any", _mask, _predicate);
}

__ON_DEVICE int __uni_sync(unsigned _mask, int _predicate) {
    return __all_sync(_mask, _predicate) == __any_sync(_mask, _predicate);
}

__ON_DEVICE unsigned __ballot_sync(unsigned _mask, int _predicate) {
    return __stagesim::__instruction<unsigned>("ballot", _mask, _predicate);
}

#define __SHUFFLE(_name, _opcode, _Type, _Lane)                                                              \
    __ON_DEVICE _Type _name(unsigned _mask, _Type _value, _Lane _lane,                                       \
                            int _width = __stagesim::__warp_size) {                                          \
        return __stagesim::__instruction<_Type>(#_opcode, _mask, _value, _lane, _width);                     \
    }

#define __ACROSS_LANES(_Type)                                                                                \
    __SHUFFLE(__shfl_sync, shuffle_index, _Type, int)                                                        \
    __SHUFFLE(__shfl_up_sync, shuffle_up, _Type, unsigned)                                                   \
    __SHUFFLE(__shfl_down_sync, shuffle_down, _Type, unsigned)                                               \
    __SHUFFLE(__shfl_xor_sync, shuffle_xor, _Type, int)                                                      \
    __ON_DEVICE unsigned __match_any_sync(unsigned _mask, _Type _value) {                                    \
        return __stagesim::__instruction<unsigned>("match_any", _mask, _value);                              \
    }                                                                                                        \
    __ON_DEVICE unsigned __match_all_sync(unsigned _mask, _Type _value, int* _all_agree) {                   \
        *_all_agree = __match_any_sync(_mask, _value) == __ballot_sync(_mask, true);                         \
        return *_all_agree ? _mask : 0;                                                                      \
    }

__ACROSS_LANES(int)
__ACROSS_LANES(unsigned)
__ACROSS_LANES(long)
__ACROSS_LANES(unsigned long)
__ACROSS_LANES(long long)
__ACROSS_LANES(unsigned long long)
__ACROSS_LANES(float)
__ACROSS_LANES(double)

#define __REDUCTION(_name, _Type, _operation)                                                                \
    __ON_LATER_DEVICES _Type _name(unsigned _mask, _Type _value) {                                           \
        __stagesim::__needs(__stagesim::__ampere, #_name);                                                   \
        return __stagesim::__instruction<_Type>("wavefront_reduce " _operation, _mask, _value);              \
    }

__REDUCTION(__reduce_add_sync, int, "add")
__REDUCTION(__reduce_min_sync, int, "min.s")
__REDUCTION(__reduce_max_sync, int, "max.s")
__REDUCTION(__reduce_add_sync, unsigned, "add")
__REDUCTION(__reduce_min_sync, unsigned, "min.u")
__REDUCTION(__reduce_max_sync, unsigned, "max.u")
__REDUCTION(__reduce_and_sync, unsigned, "and")
__REDUCTION(__reduce_or_sync, unsigned, "or")
__REDUCTION(__reduce_xor_sync, unsigned, "xor")

// The forms from before sm_70 take no mask, and work among the active lanes.
#define __WITHOUT_MASK(_name)                                                                                \
    template <class... _Arguments>                                                                           \
    __ON_DEVICE auto _name(_Arguments... _arguments) {                                                       \
        return _name##_sync(__activemask(), _arguments...);                                                  \
    }

__WITHOUT_MASK(__shfl)
__WITHOUT_MASK(__shfl_up)
__WITHOUT_MASK(__shfl_down)
__WITHOUT_MASK(__shfl_xor)
__WITHOUT_MASK(__ballot)
__WITHOUT_MASK(__any)
__WITHOUT_MASK(__all)

#undef __ACROSS_LANES
#undef __REDUCTION
#undef __SHUFFLE
#undef __WITHOUT_MASK
