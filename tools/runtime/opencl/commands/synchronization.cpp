#include "tools/runtime/opencl/commands/enqueue.hpp"
#include "tools/runtime/opencl/objects/event.hpp"

namespace stagesim::tools::icd {
namespace {

void enqueue_marker(const Submission& submission) {
    enqueue(submission, {.type = CL_COMMAND_MARKER, .ordering = {.follows_all = submission.wait_count == 0}},
            place_mark);
}

void enqueue_barrier(const Submission& submission) {
    const Queue::Ordering ordering{.follows_all = submission.wait_count == 0, .precedes_all = true};
    enqueue(submission, {.type = CL_COMMAND_BARRIER, .ordering = ordering}, place_mark);
}

// The forms of OpenCL 1.1.

void enqueue_plain_marker(cl_command_queue queue, cl_event* event) {
    require(event != nullptr, CL_INVALID_VALUE, "the pointer for the event is null");
    enqueue_marker({.queue = queue, .event = event});
}

void enqueue_plain_barrier(cl_command_queue queue) {
    enqueue_barrier({.queue = queue});
}

void enqueue_wait(cl_command_queue queue, cl_uint count, const cl_event* events) {
    require(count > 0 && events != nullptr, CL_INVALID_VALUE, "the list of events is empty");
    // This function has another status for a bad event than those with a wait list.
    std::for_each_n(events, count, find<Event>);
    enqueue_barrier({.queue = queue, .wait_count = count, .wait_list = events});
}

} // namespace

void add_synchronization_commands(cl_icd_dispatch& table) {
    table.clEnqueueMarkerWithWaitList = entry<"clEnqueueMarkerWithWaitList", enqueue_marker>;
    table.clEnqueueBarrierWithWaitList = entry<"clEnqueueBarrierWithWaitList", enqueue_barrier>;
    table.clEnqueueMarker = entry<"clEnqueueMarker", enqueue_plain_marker>;
    table.clEnqueueBarrier = entry<"clEnqueueBarrier", enqueue_plain_barrier>;
    table.clEnqueueWaitForEvents = entry<"clEnqueueWaitForEvents", enqueue_wait>;
}

} // namespace stagesim::tools::icd
