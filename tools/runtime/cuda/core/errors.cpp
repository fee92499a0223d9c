#include "tools/runtime/cuda/core/errors.hpp"

#include <set>

namespace stagesim::tools::cudart {
namespace {

struct LastError {
    cudaError_t status = cudaSuccess;
    /// The failures since the program last asked. The answer shows it that something went wrong, so it
    /// stands for all of them.
    std::set<std::uint64_t> failure_numbers;
};

struct DeviceFault {
    cudaError_t status = cudaSuccess;
    bool is_revealed = false;
};

cudaError_t status_of(protocol::KernelFault fault) {
    switch (fault) {
    case protocol::KernelFault::none:
        return cudaSuccess;
    case protocol::KernelFault::illegal_address:
        return cudaErrorIllegalAddress;
    case protocol::KernelFault::misaligned_address:
        return cudaErrorMisalignedAddress;
    case protocol::KernelFault::assertion:
        return cudaErrorAssert;
    case protocol::KernelFault::endless:
        return cudaErrorLaunchTimeout;
    }
    return cudaErrorLaunchFailure;
}

cudaError_t tell_last_error(const char* function, bool clears) {
    const Call call(function);
    auto& last = this_threads<LastError>();
    for (const std::uint64_t number : last.failure_numbers) {
        simulator().ask(protocol::NoteHandled{site(), number});
    }
    const auto& fault = the<DeviceFault>();
    const cudaError_t status = fault.is_revealed ? fault.status : last.status;
    if (clears) {
        last = {};
    }
    return status;
}

constexpr const char* unknown_error_text = "unrecognized error code";

} // namespace

void set_last_error(cudaError_t status, std::uint64_t failure_number) {
    auto& last = this_threads<LastError>();
    last.status = status;
    if (failure_number != 0) {
        last.failure_numbers.insert(failure_number);
    }
}

void note_fault(protocol::KernelFault fault) {
    if (!has_faulted()) {
        the<DeviceFault>().status = status_of(fault);
    }
}

bool has_faulted() {
    return the<DeviceFault>().status != cudaSuccess;
}

void reveal_fault() {
    the<DeviceFault>().is_revealed = has_faulted();
    require_healthy_device();
}

void forget_fault() {
    the<DeviceFault>() = {};
    this_threads<LastError>().status = cudaSuccess;
}

void require_healthy_device() {
    if (the<DeviceFault>().is_revealed) {
        Failure failure(the<DeviceFault>().status, "an earlier kernel has faulted");
        failure.is_sticky = true;
        throw Failure(failure);
    }
}

} // namespace stagesim::tools::cudart

using namespace stagesim::tools::cudart;

cudaError_t cudaGetLastError() {
    return tell_last_error(__func__, true);
}

cudaError_t cudaPeekAtLastError() {
    return tell_last_error(__func__, false);
}

const char* cudaGetErrorName(cudaError_t status) {
#define STAGESIM_NAME(name, code, message)                                                                   \
    case name:                                                                                               \
        return #name;
    switch (status) { __CUDA_ERRORS(STAGESIM_NAME) }
#undef STAGESIM_NAME
    return unknown_error_text;
}

const char* cudaGetErrorString(cudaError_t status) {
#define STAGESIM_TEXT(name, code, message)                                                                   \
    case name:                                                                                               \
        return message;
    switch (status) { __CUDA_ERRORS(STAGESIM_TEXT) }
#undef STAGESIM_TEXT
    return unknown_error_text;
}
