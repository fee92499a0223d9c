// Events, which order streams and tell the simulated time.
#include "tools/runtime/cuda/core/events.hpp"

using namespace stagesim::tools::cudart;

namespace {

void create_event(cudaEvent_t* result, unsigned flags) {
    constexpr unsigned known = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    require((flags & ~known) == 0, "a flag is unknown");
    pointee(result) = all<Event>().add({flags});
}

void record_event(cudaEvent_t handle, Stream& stream, unsigned flags) {
    Event& event = all<Event>().at(handle);
    if (stream.capture && flags != cudaEventRecordExternal) {
        stream.capture->require_valid();
        event = {.flags = event.flags, .capture = stream.capture, .nodes = stream.last_nodes};
    } else {
        submit(stream, record_operation(handle));
    }
}

void make_stream_wait(Stream& stream, cudaEvent_t handle, unsigned flags) {
    const Event& event = all<Event>().at(handle);
    if (!stream.capture || flags != cudaEventWaitExternal) {
        if (event.capture) {
            require(!event.capture->has_ended, "the event was last recorded in a capture that has ended");
            join_capture(stream, event.capture, event.nodes);
            return;
        }
        if (!event.record) {
            return;
        }
        if (stream.capture) {
            stream.capture->invalidate(cudaErrorStreamCaptureIsolation,
                                       "the event was recorded outside the capture");
        }
    }
    submit(stream, wait_operation(handle));
}

const Event& uncaptured_event(cudaEvent_t handle) {
    const Event& event = all<Event>().at(handle);
    if (event.capture && !event.capture->has_ended) {
        event.capture->invalidate(cudaErrorCapturedEvent, "the event was last recorded in a capture");
    }
    require(!event.capture, "the event was last recorded in a capture");
    return event;
}

const Done& timed_record(cudaEvent_t handle) {
    const Event& event = uncaptured_event(handle);
    if ((event.flags & cudaEventDisableTiming) != 0) {
        fail(cudaErrorInvalidResourceHandle, "an event was created with cudaEventDisableTiming");
    }
    if (!event.record) {
        fail(cudaErrorInvalidResourceHandle, "an event has not been recorded");
    }
    return *event.record;
}

} // namespace

cudaError_t cudaEventCreate(cudaEvent_t* result) {
    return api(__func__, [&] { create_event(result, cudaEventDefault); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* result, unsigned flags) {
    return api(__func__, [&] { create_event(result, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return api(__func__, [&] { all<Event>().remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return api(__func__, [&] { record_event(event, stream_of(stream), cudaEventRecordDefault); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return api(__func__, [&] { record_event(event, stream_of(stream), flags); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return api(__func__, [&] { make_stream_wait(stream_of(stream), event, flags); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return api(__func__, [&] { wait_for({uncaptured_event(event).mark()}); });
}

/// The work is always complete, and being told so is as good as waiting for it.
cudaError_t cudaEventQuery(cudaEvent_t event) {
    return api(__func__, [&] { wait_for({uncaptured_event(event).mark()}); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return api(__func__, [&] {
        const Done& first = timed_record(start);
        const Done& last = timed_record(end);
        // Success tells the program that both are complete.
        wait_for({first.mark, last.mark});
        simulator().ask(stagesim::tools::protocol::NoteTimeRead{site()});
        pointee(milliseconds) = static_cast<float>((last.end_seconds - first.end_seconds) * 1000);
    });
}
