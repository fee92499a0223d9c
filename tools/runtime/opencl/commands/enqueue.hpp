#pragma once

#include "tools/runtime/opencl/calls/entry.hpp"
#include "tools/runtime/opencl/objects/queue.hpp"

namespace stagesim::tools::icd {

struct Enqueueing {
    cl_command_type type = 0;
    cl_bool blocks = CL_FALSE;
    Queue::Ordering ordering;
};

/// Checks the wait list, puts the work in the queue, and gives the program an event if it wants one. The work
/// may run later, so it must own what it uses.
void enqueue(const Submission& submission, const Enqueueing& how, Work work);

} // namespace stagesim::tools::icd
