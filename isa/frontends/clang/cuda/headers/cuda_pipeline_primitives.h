// The C interface to one thread's asynchronous copies.
#pragma once

#include <cuda_awbarrier_primitives.h>
#include <stagesim/copies.h>

/// The last `_zeros` bytes are not read, and are filled with zeros.
__ON_DEVICE void __pipeline_memcpy_async(void* _to, const void* _from, size_t _bytes, size_t _zeros = 0) {
    if (_bytes == 16) {
        __stagesim::__copy_piece<16>(_to, _from, _bytes - _zeros);
    } else if (_bytes == 8) {
        __stagesim::__copy_piece<8>(_to, _from, _bytes - _zeros);
    } else if (_bytes == 4) {
        __stagesim::__copy_piece<4>(_to, _from, _bytes - _zeros);
    } else {
        __stagesim::__instruction("trap text=", "__pipeline_memcpy_async copies 4, 8 or 16 bytes");
    }
}

__ON_DEVICE void __pipeline_commit() {
    __stagesim::__commit_copies();
}

__ON_DEVICE void __pipeline_wait_prior(size_t _pending_groups) {
    __stagesim::__wait_for_copies(_pending_groups);
}

__ON_DEVICE void __pipeline_arrive_on(__mbarrier_t* _barrier) {
    __stagesim::__mbarrier::__track_copies(_barrier);
}
