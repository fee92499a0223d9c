#pragma once

#include "tools/runtime/cuda/core/handles.hpp"
#include "tools/runtime/cuda/core/operation.hpp"

// The order of the device's work. An operation is carried out at once, and the simulator is told what it
// follows and what the host has waited for.
namespace stagesim::tools::cudart {

struct Capture;

/// What the simulator knows a stream by.
std::uint64_t new_stream_number();

struct Stream {
    using Handle = cudaStream_t;
    static constexpr const char* noun = "stream";

    unsigned flags = cudaStreamDefault;
    int priority = 0;
    std::uint64_t number = new_stream_number();
    Mark last = 0;
    std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;

    /// While it is captured: by what, and the nodes that the next operation follows.
    std::shared_ptr<Capture> capture;
    std::vector<cudaGraphNode_t> last_nodes;

    bool is_legacy() const;
    /// Whether it takes turns with the legacy default stream.
    bool is_blocking() const { return (flags & cudaStreamNonBlocking) == 0; }
};

/// Knows the handles of the default streams too.
Stream& stream_of(cudaStream_t handle);
void use_per_thread_default_streams();

/// Runs the operation after the stream's earlier work, or captures it.
Done submit(Stream& stream, const Operation& operation);
/// The same, for an operation that blocks the host unless it is captured.
void submit_and_wait(Stream& stream, const Operation& operation);

// The host waits, and so gets the kernels' output and learns of their faults.
void wait_for(std::vector<Mark> marks);
void wait_for(Stream& stream);
void wait_for_device();

/// Runs a function of the program in its turn.
Operation host_operation(std::function<void()> function);

/// Keeps what a kernel has printed until the host next waits.
void hold_output(const std::string& text);
bool is_output_held();

} // namespace stagesim::tools::cudart
