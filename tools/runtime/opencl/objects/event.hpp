#pragma once

#include "tools/runtime/opencl/objects/queue.hpp"

namespace stagesim::tools::icd {

struct Event : ObjectWith<cl_event> {
    std::shared_ptr<Context> context;
    /// Null for a user event.
    std::shared_ptr<Queue> queue;
    cl_command_type type = CL_COMMAND_USER;
    std::shared_ptr<Progress> progress;
};

} // namespace stagesim::tools::icd
