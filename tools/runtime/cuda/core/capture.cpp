#include "tools/runtime/cuda/core/capture.hpp"

#include "tools/runtime/cuda/core/graph.hpp"

#include <algorithm>
#include <set>

namespace stagesim::tools::cudart {
namespace {

/// Invalidates the capture of the first captured stream that the predicate accepts.
template <class Predicate>
void forbid_captures(cudaError_t status, const char* cause, Predicate forbids) {
    for (auto& [handle, stream] : all<Stream>()) {
        if (stream.capture && forbids(stream)) {
            stream.capture->invalidate(status, cause);
        }
    }
}

std::set<cudaGraphNode_t> with_ancestors(Graph& graph, std::vector<cudaGraphNode_t> pending) {
    std::set<cudaGraphNode_t> found;
    while (!pending.empty()) {
        auto* const node = pending.back();
        pending.pop_back();
        if (found.insert(node).second) {
            const auto& dependencies = graph.at(node).dependencies;
            pending.insert(pending.end(), dependencies.begin(), dependencies.end());
        }
    }
    return found;
}

/// Takes all streams out of the capture, and tells whether the origin follows the work of each.
bool release_streams(Capture& capture) {
    const auto joined = with_ancestors(all<Graph>().at(capture.graph), capture.origin->last_nodes);
    bool are_all_joined = true;
    for (auto& [handle, stream] : all<Stream>()) {
        if (stream.capture.get() == &capture) {
            are_all_joined &=
                std::ranges::all_of(stream.last_nodes, [&](auto* node) { return joined.contains(node); });
            stream.capture.reset();
            stream.last_nodes.clear();
        }
    }
    capture.has_ended = true;
    return are_all_joined;
}

} // namespace

void Capture::invalidate(cudaError_t status, const char* cause) {
    is_invalidated = true;
    throw Failure(status, cause);
}

void Capture::require_valid() const {
    if (is_invalidated) {
        fail(cudaErrorStreamCaptureInvalidated, "an earlier call has invalidated the capture");
    }
}

void begin_capture(Stream& stream, cudaStreamCaptureMode mode) {
    if (stream.is_legacy()) {
        fail(cudaErrorStreamCaptureUnsupported, "the legacy default stream cannot be captured");
    }
    if (stream.capture) {
        fail(cudaErrorIllegalState, "the stream is being captured already");
    }
    stream.capture = std::make_shared<Capture>(Capture{all<Graph>().add({}), &stream, mode});
}

cudaGraph_t end_capture(Stream& stream) {
    const std::shared_ptr<Capture> capture = stream.capture;
    if (!capture) {
        fail(cudaErrorIllegalState, "the stream is not being captured");
    }
    if (capture->origin != &stream) {
        capture->invalidate(cudaErrorStreamCaptureUnmatched, "the capture began in another stream");
    }
    if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != std::this_thread::get_id()) {
        fail(cudaErrorStreamCaptureWrongThread, "the capture began in another thread");
    }
    const bool are_all_joined = release_streams(*capture);
    if (capture->is_invalidated || !are_all_joined) {
        all<Graph>().remove(capture->graph);
        capture->require_valid();
        fail(cudaErrorStreamCaptureUnjoined,
             "the first stream has not waited for the work of another in the capture");
    }
    return capture->graph;
}

void capture_operation(Stream& stream, const Operation& operation) {
    stream.capture->require_valid();
    stream.last_nodes = {all<Graph>().at(stream.capture->graph).add({operation, stream.last_nodes})};
}

void join_capture(Stream& stream, const std::shared_ptr<Capture>& capture,
                  const std::vector<cudaGraphNode_t>& nodes) {
    capture->require_valid();
    if (stream.is_legacy()) {
        capture->invalidate(cudaErrorStreamCaptureImplicit,
                            "the legacy default stream cannot join a capture");
    }
    if (stream.capture && stream.capture != capture) {
        stream.capture->invalidate(cudaErrorStreamCaptureMerge,
                                   "the stream and the event are in different captures");
    }
    stream.capture = capture;
    for (auto* const node : nodes) {
        if (std::ranges::find(stream.last_nodes, node) == stream.last_nodes.end()) {
            stream.last_nodes.push_back(node);
        }
    }
}

void require_no_blocking_capture() {
    forbid_captures(cudaErrorStreamCaptureImplicit,
                    "the legacy default stream is used while a blocking stream is being captured",
                    [](const Stream& stream) { return stream.is_blocking(); });
}

void require_no_strict_capture() {
    const cudaStreamCaptureMode own_mode = this_threads<ThreadCaptureMode>().mode;
    forbid_captures(cudaErrorStreamCaptureUnsupported,
                    "this call is not allowed while a stream is being captured", [&](const Stream& stream) {
                        const Capture& capture = *stream.capture;
                        if (capture.thread == std::this_thread::get_id()) {
                            return capture.mode != cudaStreamCaptureModeRelaxed &&
                                   own_mode != cudaStreamCaptureModeRelaxed;
                        }
                        return capture.mode == cudaStreamCaptureModeGlobal &&
                               own_mode == cudaStreamCaptureModeGlobal;
                    });
}

void require_no_capture() {
    forbid_captures(cudaErrorStreamCaptureUnsupported, "the host cannot wait for the device during a capture",
                    [](const Stream&) { return true; });
}

} // namespace stagesim::tools::cudart
