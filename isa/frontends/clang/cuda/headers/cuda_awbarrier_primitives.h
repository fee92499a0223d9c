// The C interface to mbarriers. Below sm_80, CUDA keeps such a barrier in software.
#pragma once

#include <stagesim/copies.h>

using __mbarrier_t = uint64_t;
using __mbarrier_token_t = uint64_t;

__ANYWHERE uint32_t __mbarrier_maximum_count() {
    return (1U << 20) - 1;
}

__ON_DEVICE void __mbarrier_init(__mbarrier_t* _barrier, uint32_t _arrivals) {
    __stagesim::__mbarrier::__init(_barrier, _arrivals);
}

__ON_DEVICE void __mbarrier_inval(__mbarrier_t* _barrier) {
    __stagesim::__mbarrier::__invalidate(_barrier);
}

__ON_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* _barrier) {
    return __stagesim::__mbarrier::__arrive(_barrier);
}

__ON_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* _barrier) {
    return __stagesim::__mbarrier::__arrive_and_drop(_barrier);
}

__ON_DEVICE bool __mbarrier_test_wait(__mbarrier_t* _barrier, __mbarrier_token_t _token) {
    return __stagesim::__mbarrier::__test(_barrier, _token);
}

__ON_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t* _barrier, bool _parity) {
    __stagesim::__needs(__stagesim::__hopper, "__mbarrier_test_wait_parity");
    return __stagesim::__mbarrier::__test_parity(_barrier, _parity);
}

__ON_DEVICE bool __mbarrier_try_wait(__mbarrier_t* _barrier, __mbarrier_token_t _token,
                                     uint32_t /*nanoseconds*/) {
    __stagesim::__needs(__stagesim::__hopper, "__mbarrier_try_wait");
    return __mbarrier_test_wait(_barrier, _token);
}

__ON_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t* _barrier, bool _parity, uint32_t /*nanoseconds*/) {
    __stagesim::__needs(__stagesim::__hopper, "__mbarrier_try_wait_parity");
    return __stagesim::__mbarrier::__test_parity(_barrier, _parity);
}
