// Copying and setting linear and pitched memory.
#include "tools/runtime/cuda/core/arrays.hpp"
#include "tools/runtime/cuda/core/properties.hpp"
#include "tools/runtime/cuda/core/transfers.hpp"

using namespace stagesim::tools::cudart;

namespace {

Transfer between_peers(void* target, int target_device, const void* source, int source_device, size_t bytes) {
    require_device(target_device);
    require_device(source_device);
    return {bytes_at(target, bytes), bytes_at(source, bytes), cudaMemcpyDeviceToDevice};
}

} // namespace

cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
    return api(__func__,
               [&] { copy({bytes_at(target, bytes), bytes_at(source, bytes), kind}, Form::synchronous); });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return api(__func__, [&] {
        copy({bytes_at(target, bytes), bytes_at(source, bytes), kind}, Form::asynchronous, stream);
    });
}

cudaError_t cudaMemcpyPeer(void* target, int target_device, const void* source, int source_device,
                           size_t bytes) {
    return api(__func__, [&] {
        copy(between_peers(target, target_device, source, source_device, bytes), Form::synchronous);
    });
}

cudaError_t cudaMemcpyPeerAsync(void* target, int target_device, const void* source, int source_device,
                                size_t bytes, cudaStream_t stream) {
    return api(__func__, [&] {
        copy(between_peers(target, target_device, source, source_device, bytes), Form::asynchronous, stream);
    });
}

cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    return api(__func__, [&] {
        copy({rows_at(target, target_pitch, width, height), rows_at(source, source_pitch, width, height),
              kind},
             Form::synchronous);
    });
}

cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return api(__func__, [&] {
        copy({rows_at(target, target_pitch, width, height), rows_at(source, source_pitch, width, height),
              kind},
             Form::asynchronous, stream);
    });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
    return api(__func__, [&] { copy(transfer_of(pointee(parameters)), Form::synchronous); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
    return api(__func__, [&] { copy(transfer_of(pointee(parameters)), Form::asynchronous, stream); });
}

cudaError_t cudaMemset(void* target, int value, size_t bytes) {
    return api(__func__, [&] { set_bytes(bytes_at(target, bytes), value, Form::synchronous); });
}

cudaError_t cudaMemsetAsync(void* target, int value, size_t bytes, cudaStream_t stream) {
    return api(__func__, [&] { set_bytes(bytes_at(target, bytes), value, Form::asynchronous, stream); });
}

cudaError_t cudaMemset2D(void* target, size_t pitch, int value, size_t width, size_t height) {
    return api(__func__, [&] { set_bytes(rows_at(target, pitch, width, height), value, Form::synchronous); });
}

cudaError_t cudaMemset2DAsync(void* target, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return api(__func__,
               [&] { set_bytes(rows_at(target, pitch, width, height), value, Form::asynchronous, stream); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr target, int value, cudaExtent size) {
    return api(__func__, [&] { set_bytes(part_of(target, {}, size), value, Form::synchronous); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr target, int value, cudaExtent size, cudaStream_t stream) {
    return api(__func__, [&] { set_bytes(part_of(target, {}, size), value, Form::asynchronous, stream); });
}
