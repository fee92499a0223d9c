#include "tools/runtime/cuda/core/streams.hpp"

#include "tools/runtime/cuda/core/capture.hpp"
#include "tools/runtime/cuda/core/errors.hpp"

#include <cstdio>
#include <utility>

namespace stagesim::tools::cudart {
namespace {

constexpr std::uint64_t legacy_stream_number = 1;

/// The last commands of some streams, by stream number. A destroyed stream's work still counts.
using LastMarks = std::map<std::uint64_t, Mark>;

struct Ordering {
    Stream legacy{.number = legacy_stream_number};
    bool is_default_per_thread = false;
    /// The work of blocking streams that the legacy stream does not follow yet.
    LastMarks ahead_of_legacy;
    /// The work since the host last waited for the whole device.
    LastMarks outstanding;
    std::string held_output;
};

struct PerThreadStream {
    cudaStream_t handle = nullptr;
};

Stream& per_thread_stream() {
    cudaStream_t& handle = this_threads<PerThreadStream>().handle;
    if (all<Stream>().find(handle) == nullptr) {
        handle = all<Stream>().add({});
    }
    return all<Stream>().at(handle);
}

std::vector<Mark> marks_in(const LastMarks& streams) {
    std::vector<Mark> marks;
    for (const auto& [number, mark] : streams) {
        marks.push_back(mark);
    }
    return marks;
}

/// What the stream's next command follows in other streams, by the rule of the legacy default stream.
std::vector<Mark> implicit_predecessors(const Stream& stream) {
    const auto& ordering = the<Ordering>();
    if (stream.is_legacy()) {
        require_no_blocking_capture();
        return marks_in(ordering.ahead_of_legacy);
    }
    return stream.is_blocking() ? std::vector{ordering.legacy.last} : std::vector<Mark>{};
}

void print_held_output() {
    const std::string text = std::exchange(the<Ordering>().held_output, {});
    std::fwrite(text.data(), 1, text.size(), stdout);
}

} // namespace

std::uint64_t new_stream_number() {
    static std::uint64_t last = legacy_stream_number;
    return ++last;
}

bool Stream::is_legacy() const {
    return number == legacy_stream_number;
}

Stream& stream_of(cudaStream_t handle) {
    auto& ordering = the<Ordering>();
    if (handle == cudaStreamPerThread || (handle == nullptr && ordering.is_default_per_thread)) {
        return per_thread_stream();
    }
    return handle == nullptr || handle == cudaStreamLegacy ? ordering.legacy : all<Stream>().at(handle);
}

void use_per_thread_default_streams() {
    the<Ordering>().is_default_per_thread = true;
}

Done submit(Stream& stream, const Operation& operation) {
    if (stream.capture) {
        capture_operation(stream, operation);
        return {};
    }
    const Command command{operation.site, stream.number, implicit_predecessors(stream)};
    const Done done = run_unless_faulted(operation, command);

    auto& ordering = the<Ordering>();
    stream.last = done.mark;
    ordering.outstanding[stream.number] = done.mark;
    if (stream.is_legacy()) {
        ordering.ahead_of_legacy.clear();
    } else if (stream.is_blocking()) {
        ordering.ahead_of_legacy[stream.number] = done.mark;
    }
    return done;
}

void submit_and_wait(Stream& stream, const Operation& operation) {
    const Done done = submit(stream, operation);
    if (!stream.capture) {
        wait_for({done.mark});
    }
}

void wait_for(std::vector<Mark> marks) {
    simulator().ask(protocol::Wait{std::move(marks)});
    print_held_output();
    reveal_fault();
}

void wait_for(Stream& stream) {
    if (stream.capture) {
        stream.capture->invalidate(cudaErrorStreamCaptureUnsupported,
                                   "the host cannot wait for a captured stream");
    }
    std::vector<Mark> marks = stream.is_legacy() ? implicit_predecessors(stream) : std::vector<Mark>{};
    marks.push_back(stream.last);
    wait_for(std::move(marks));
}

void wait_for_device() {
    wait_for(marks_in(std::exchange(the<Ordering>().outstanding, {})));
}

Operation host_operation(std::function<void()> function) {
    return {cudaGraphNodeTypeHost, [function = std::move(function)](const Command& command) {
                const Done done = place_mark(command);
                print_held_output();
                function();
                return done;
            }};
}

void hold_output(const std::string& text) {
    the<Ordering>().held_output += text;
}

bool is_output_held() {
    return !the<Ordering>().held_output.empty();
}

} // namespace stagesim::tools::cudart
