#pragma once

#include "tools/runtime/cuda/core/streams.hpp"

#include <thread>

namespace stagesim::tools::cudart {

/// Turns the work of a stream, and of those that wait for its events, into a graph.
struct Capture {
    cudaGraph_t graph = nullptr;
    const Stream* origin = nullptr;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    std::thread::id thread = std::this_thread::get_id();
    bool is_invalidated = false;
    bool has_ended = false;

    /// Fails the current call, and the rest of the capture.
    [[noreturn]] void invalidate(cudaError_t status, const char* cause);
    void require_valid() const;
};

/// Which captures forbid this thread the calls that may synchronise.
struct ThreadCaptureMode {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
};

void begin_capture(Stream& stream, cudaStreamCaptureMode mode);
cudaGraph_t end_capture(Stream& stream);
void capture_operation(Stream& stream, const Operation& operation);
/// Makes the stream's next operation follow these nodes too.
void join_capture(Stream& stream, const std::shared_ptr<Capture>& capture,
                  const std::vector<cudaGraphNode_t>& nodes);

/// For work in the legacy stream, which would have to wait for the captured one.
void require_no_blocking_capture();
/// For calls such as `cudaMalloc`, which a graph cannot hold.
void require_no_strict_capture();
void require_no_capture();

} // namespace stagesim::tools::cudart
