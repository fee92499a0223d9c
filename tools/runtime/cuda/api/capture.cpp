// Capturing the work of streams into a graph.
#include "tools/runtime/cuda/core/capture.hpp"

#include "tools/runtime/cuda/core/graph.hpp"

#include <utility>

using namespace stagesim::tools::cudart;

namespace {

cudaStreamCaptureStatus capture_status_of(const Stream& stream) {
    if (!stream.capture) {
        return cudaStreamCaptureStatusNone;
    }
    return stream.capture->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                          : cudaStreamCaptureStatusActive;
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return api(__func__, [&] { begin_capture(stream_of(stream), mode); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* result) {
    return api(__func__, [&] {
        pointee(result) = nullptr;
        *result = end_capture(stream_of(stream));
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return api(__func__, [&] { pointee(status) = capture_status_of(stream_of(stream)); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                     unsigned long long* number, cudaGraph_t* graph,
                                     const cudaGraphNode_t** nodes, size_t* node_count) {
    return api(__func__, [&] {
        const Stream& stream = stream_of(handle);
        pointee(status) = capture_status_of(stream);
        if (*status == cudaStreamCaptureStatusActive) {
            store_if_wanted(number, address_of(stream.capture->graph));
            store_if_wanted(graph, stream.capture->graph);
            store_if_wanted(nodes, stream.last_nodes.data());
            store_if_wanted(node_count, stream.last_nodes.size());
        }
    });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t* nodes, size_t count,
                                                unsigned flags) {
    return api(__func__, [&] {
        Stream& stream = stream_of(handle);
        if (!stream.capture) {
            fail(cudaErrorIllegalState, "the stream is not being captured");
        }
        const auto given = all<Graph>().at(stream.capture->graph).listed_nodes(nodes, count);
        if (flags == cudaStreamSetCaptureDependencies) {
            stream.last_nodes.clear();
        }
        join_capture(stream, stream.capture, given);
    });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    return api(__func__, [&] { std::swap(pointee(mode), this_threads<ThreadCaptureMode>().mode); });
}
