#include "tools/runtime/opencl/commands/enqueue.hpp"

#include "tools/runtime/opencl/objects/event.hpp"

namespace stagesim::tools::icd {
namespace {

std::shared_ptr<Event> find_listed_event(cl_event handle) {
    try {
        return find<Event>(handle);
    } catch (const Failure& failure) {
        fail(CL_INVALID_EVENT_WAIT_LIST, "in the wait list, {}", failure.cause);
    }
}

ProgressList wait_list_of(const Submission& submission, const Queue& queue) {
    require((submission.wait_count == 0) == (submission.wait_list == nullptr), CL_INVALID_EVENT_WAIT_LIST,
            "the wait list does not agree with its length of {}", submission.wait_count);
    ProgressList list;
    for (cl_event handle : std::span(submission.wait_list, submission.wait_count)) {
        const std::shared_ptr event = find_listed_event(handle);
        require_same_context(queue, *event);
        list.push_back(event->progress);
    }
    return list;
}

} // namespace

void enqueue(const Submission& submission, const Enqueueing& how, Work work) {
    const std::shared_ptr queue = find<Queue>(submission.queue);
    const std::shared_ptr progress =
        queue->add(wait_list_of(submission, *queue), std::move(work), how.ordering);
    if (how.blocks != CL_FALSE) {
        wait_for({progress});
        require_success({progress});
    }
    if (submission.event != nullptr) {
        const auto event = std::make_shared<Event>();
        event->context = queue->context;
        event->queue = queue;
        event->type = how.type;
        event->progress = progress;
        *submission.event = hand_over(event);
    }
}

} // namespace stagesim::tools::icd
