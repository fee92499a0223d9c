#include "tools/runtime/opencl/objects/event.hpp"

#include "tools/runtime/opencl/calls/entry.hpp"

#include <cmath>

namespace stagesim::tools::icd {
namespace {

cl_event create_user_event(cl_context context) {
    const auto event = std::make_shared<Event>();
    event->context = find<Context>(context);
    event->progress = std::make_shared<Progress>();
    event->progress->status = CL_SUBMITTED;
    return hand_over(event);
}

void set_user_event_status(cl_event handle, cl_int status) {
    const std::shared_ptr event = find<Event>(handle);
    require(event->type == CL_COMMAND_USER, CL_INVALID_EVENT, "the event is a command's, not a user event");
    require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status {} is neither CL_COMPLETE nor an error",
            status);
    require(!event->progress->has_ended(), CL_INVALID_OPERATION, "the event's status was set before");
    end_user_event(*event->progress, status);
}

void wait_for_events(cl_uint count, const cl_event* handles) {
    require(count > 0 && handles != nullptr, CL_INVALID_VALUE, "the list of events is empty");
    ProgressList awaited;
    for (cl_event handle : std::span(handles, count)) {
        const std::shared_ptr event = find<Event>(handle);
        require_same_context(*event, *find<Event>(handles[0]));
        awaited.push_back(event->progress);
    }
    wait_for(awaited);
    require_success(awaited);
}

/// A program that learns of a command's end has as good as waited for it.
cl_int reveal_status(const Event& event) {
    if (event.progress->has_ended()) {
        wait_for({event.progress});
    }
    return event.progress->status;
}

void set_event_callback(cl_event handle, cl_int stage, void (*callback)(cl_event, cl_int, void*),
                        void* user_data) {
    const std::shared_ptr event = find<Event>(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    require(stage == CL_SUBMITTED || stage == CL_RUNNING || stage == CL_COMPLETE, CL_INVALID_VALUE,
            "no callback can be set for the status {}", stage);
    const auto notify = [=] {
        if (stage == CL_COMPLETE) {
            reveal_status(*event);
        }
        const cl_int status = event->progress->has_failed() ? event->progress->status : stage;
        Call::current().call_back([=] { callback(event->handle(), status, user_data); });
    };
    if (event->progress->status <= stage) {
        notify();
    } else {
        event->progress->observers.emplace_back(notify);
    }
}

Answer event_info(cl_event handle, cl_event_info query) {
    const std::shared_ptr event = find<Event>(handle);
    switch (query) {
    case CL_EVENT_COMMAND_QUEUE:
        return answer<cl_command_queue>(event->queue ? event->queue->handle() : nullptr);
    case CL_EVENT_CONTEXT:
        return answer<cl_context>(event->context->handle());
    case CL_EVENT_COMMAND_TYPE:
        return answer<cl_command_type>(event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return answer<cl_int>(reveal_status(*event));
    case CL_EVENT_REFERENCE_COUNT:
        return answer<cl_uint>(event->references());
    default:
        fail_unknown_query(query);
    }
}

Answer profiling_info(cl_event handle, cl_profiling_info query) {
    const std::shared_ptr event = find<Event>(handle);
    if (query < CL_PROFILING_COMMAND_QUEUED || query > CL_PROFILING_COMMAND_COMPLETE) {
        fail_unknown_query(query);
    }
    require(event->queue && (event->queue->flags & CL_QUEUE_PROFILING_ENABLE) != 0,
            CL_PROFILING_INFO_NOT_AVAILABLE, "the event is not of a queue with CL_QUEUE_PROFILING_ENABLE");
    require(reveal_status(*event) == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
            "the command is not complete");
    simulator().ask(protocol::NoteTimeRead{Call::current().site()});

    constexpr double nanoseconds_per_second = 1e9;
    const protocol::Done& done = event->progress->done;
    const double seconds = query < CL_PROFILING_COMMAND_END ? done.start_seconds : done.end_seconds;
    return answer<cl_ulong>(std::llround(seconds * nanoseconds_per_second));
}

} // namespace

void add_event_functions(cl_icd_dispatch& table) {
    table.clCreateUserEvent = entry<"clCreateUserEvent", create_user_event>;
    table.clSetUserEventStatus = entry<"clSetUserEventStatus", set_user_event_status>;
    table.clWaitForEvents = entry<"clWaitForEvents", wait_for_events>;
    table.clSetEventCallback = entry<"clSetEventCallback", set_event_callback>;
    table.clRetainEvent = entry<"clRetainEvent", retain<Event>>;
    table.clReleaseEvent = entry<"clReleaseEvent", release<Event>>;
    table.clGetEventInfo = probe<"clGetEventInfo", event_info>;
    table.clGetEventProfilingInfo = probe<"clGetEventProfilingInfo", profiling_info>;
}

} // namespace stagesim::tools::icd
