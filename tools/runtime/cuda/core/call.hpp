#pragma once

#include "tools/runtime/client/client.hpp"

#include <cuda_runtime.h>
#include <fmt/format.h>

#include <mutex>
#include <stdexcept>

// The frame around each function of the API. One call runs at a time, and it fails by throwing a Failure.
namespace stagesim::tools::cudart {

using protocol::Address;
using protocol::Command;
using protocol::Done;
using protocol::Mark;

/// The one object of a type. It is never destroyed, since programs call the API from static destructors.
template <class State>
State& the() {
    static auto* const state = new State();
    return *state;
}

/// The same, for each thread.
template <class State>
State& this_threads() {
    thread_local auto* const state = new State();
    return *state;
}

/// Connects at the first use.
client::Client& simulator();

struct Failure : std::runtime_error {
    Failure(cudaError_t status, const std::string& cause) : runtime_error(cause), status(status) {}

    cudaError_t status;
    /// As in protocol::NoteFailure.
    std::vector<Address> unwritten;
    Address bad_address = 0;
    std::uint64_t bad_bytes = 0;
    /// An earlier kernel's fault is the cause, and that has a finding already.
    bool is_sticky = false;
};

template <class... Arguments>
[[noreturn]] void fail(cudaError_t status, fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
    throw Failure(status, fmt::format(cause, std::forward<Arguments>(arguments)...));
}

/// Fails with `cudaErrorInvalidValue` unless the condition holds.
void require(bool holds, const char* cause);

/// What a pointer parameter points to.
template <class Value>
Value& pointee(Value* pointer) {
    require(pointer != nullptr, "a pointer for a result or a description is null");
    return *pointer;
}

/// For a result that the program may do without.
template <class Value>
void store_if_wanted(Value* result, const std::type_identity_t<Value>& value) {
    if (result != nullptr) {
        *result = value;
    }
}

/// Ends the run, because the program needs what stagesim lacks.
[[noreturn]] void refuse(const std::string& feature);

/// Holds the runtime's lock while a function of the API runs.
class Call {
public:
    explicit Call(const char* function);
    ~Call();
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    static Call& current();

    /// Where the program made the call.
    protocol::Site site();
    /// Makes this the second half of a `<<<...>>>`, which has no status to return.
    void continue_chevrons(protocol::Site site);

    /// Tells the simulator of a failure, and returns its number there. A sticky one gets none.
    std::uint64_t report(const Failure& failure, const char* status);
    /// Reports the failure, makes it the thread's last error, and returns its status.
    cudaError_t end_with(const std::exception& error);

private:
    std::unique_lock<std::recursive_mutex> lock_;
    const char* function_;
    /// A stream's callback may call the API again.
    Call* outer_;
    protocol::Site site_ = 0;
    bool returns_status_ = true;
};

protocol::Site site();

/// Throws the error of a kernel's fault, once the host has waited for that kernel.
void require_healthy_device();

/// Runs the body of a function that works even after a kernel's fault.
template <class Body>
cudaError_t query(const char* function, Body body) {
    Call call(function);
    try {
        body();
        return cudaSuccess;
    } catch (const std::exception& error) {
        return call.end_with(error);
    }
}

/// Runs the body of any other function.
template <class Body>
cudaError_t api(const char* function, Body body) {
    return query(function, [&] {
        require_healthy_device();
        body();
    });
}

} // namespace stagesim::tools::cudart
