// Streams, and the host functions that run in them.
#include "tools/runtime/cuda/core/streams.hpp"

#include <algorithm>

using namespace stagesim::tools::cudart;

namespace {

// A lower number is a higher priority. Priorities order nothing, so they change no result.
constexpr int least_priority = 0;
constexpr int greatest_priority = -5;

void create_stream(cudaStream_t* result, unsigned flags, int priority) {
    require(flags <= cudaStreamNonBlocking, "a flag is unknown");
    pointee(result) = all<Stream>().add({flags, std::clamp(priority, greatest_priority, least_priority)});
}

} // namespace

void __stagesim_use_per_thread_streams() {
    query(__func__, use_per_thread_default_streams);
}

cudaError_t cudaStreamCreate(cudaStream_t* result) {
    return api(__func__, [&] { create_stream(result, cudaStreamDefault, least_priority); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* result, unsigned flags) {
    return api(__func__, [&] { create_stream(result, flags, least_priority); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* result, unsigned flags, int priority) {
    return api(__func__, [&] { create_stream(result, flags, priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return api(__func__, [&] { all<Stream>().remove(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return api(__func__, [&] { pointee(flags) = stream_of(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return api(__func__, [&] { pointee(priority) = stream_of(stream).priority; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* number) {
    return api(__func__, [&] { pointee(number) = stream_of(stream).number; });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value) {
    return api(__func__, [&] { pointee(value) = stream_of(stream).attributes[attribute]; });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
    return api(__func__, [&] { stream_of(stream).attributes[attribute] = pointee(value); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return api(__func__, [&] {
        store_if_wanted(least, least_priority);
        store_if_wanted(greatest, greatest_priority);
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return api(__func__, [&] { wait_for(stream_of(stream)); });
}

/// The work is always complete, and being told so is as good as waiting for it.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return api(__func__, [&] { wait_for(stream_of(stream)); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
    return api(__func__, [&] {
        require(callback != nullptr && flags == 0, "the callback is null, or the flags are not 0");
        submit(stream_of(stream), host_operation([=] { callback(stream, cudaSuccess, data); }));
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return api(__func__, [&] {
        require(function != nullptr, "the function is null");
        submit(stream_of(stream), host_operation([=] { function(data); }));
    });
}
