#pragma once

#include <stagesim/standard.h>

namespace cuda {

enum thread_scope {
    thread_scope_system = __stagesim::__system_scope,
    thread_scope_device = __stagesim::__device_scope,
    thread_scope_block = __stagesim::__block_scope,
    thread_scope_thread = __stagesim::__thread_scope,
};

} // namespace cuda
