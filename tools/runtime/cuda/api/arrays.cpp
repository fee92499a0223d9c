// CUDA arrays, and copies to and from them.
#include "tools/runtime/cuda/core/arrays.hpp"

#include "tools/runtime/cuda/core/capture.hpp"
#include "tools/runtime/cuda/core/memory.hpp"

using namespace stagesim::tools::cudart;
using stagesim::tools::protocol::Box;

namespace {

void allocate_array(cudaArray_t* result, const cudaChannelFormatDesc* format, cudaExtent extent,
                    unsigned flags) {
    pointee(result) = nullptr;
    if ((flags & cudaArrayCubemap) != 0) {
        refuse("an array for a cubemap");
    }
    const bool is_layered = (flags & cudaArrayLayered) != 0;
    require(extent.width != 0 && (is_layered ? extent.depth != 0 : extent.height != 0 || extent.depth == 0),
            "a size that the array needs is 0");
    require_no_strict_capture();
    Array array{pointee(format), extent, flags};
    const Box shape = array.shape();
    array.allocation = &the<Allocations>().allocate(
        saturated_product({extent.width, texel_bytes(*format), shape.rows, shape.slices}),
        MemoryKind::opaque);
    *result = const_cast<cudaArray_t>(all<Array>().add(array));
}

Box window_of(cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height) {
    return all<Array>().at(array).part({x, y, 0}, {width, height, 1});
}

/// Bytes that run on from one row of an array into the next.
Box run_of(cudaArray_const_t array, size_t x, size_t y, size_t bytes) {
    return {window_of(array, x, y, 0, 1).address, bytes};
}

} // namespace

cudaError_t cudaMallocArray(cudaArray_t* result, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
    return api(__func__, [&] { allocate_array(result, format, {width, height, 0}, flags); });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* result, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return api(__func__, [&] { allocate_array(result, format, extent, flags); });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    return api(__func__, [&] {
        if (array != nullptr) {
            wait_and_free(*all<Array>().at(array).allocation);
            all<Array>().remove(array);
        }
    });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
    return api(__func__, [&] {
        const Array& array = all<Array>().at(handle);
        store_if_wanted(format, array.format);
        store_if_wanted(extent, array.extent);
        store_if_wanted(flags, array.flags);
    });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return api(__func__, [&] { pointee(format) = all<Array>().at(array).format; });
}

cudaError_t cudaMemcpyToArray(cudaArray_t target, size_t x, size_t y, const void* source, size_t bytes,
                              cudaMemcpyKind kind) {
    return api(__func__, [&] {
        copy({run_of(target, x, y, bytes), bytes_at(source, bytes), kind}, Form::synchronous);
    });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t target, size_t x, size_t y, const void* source, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
    return api(__func__, [&] {
        copy({run_of(target, x, y, bytes), bytes_at(source, bytes), kind}, Form::asynchronous, stream);
    });
}

cudaError_t cudaMemcpyFromArray(void* target, cudaArray_const_t source, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    return api(__func__, [&] {
        copy({bytes_at(target, bytes), run_of(source, x, y, bytes), kind}, Form::synchronous);
    });
}

cudaError_t cudaMemcpyFromArrayAsync(void* target, cudaArray_const_t source, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
    return api(__func__, [&] {
        copy({bytes_at(target, bytes), run_of(source, x, y, bytes), kind}, Form::asynchronous, stream);
    });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t target, size_t x, size_t y, const void* source, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
    return api(__func__, [&] {
        copy({window_of(target, x, y, width, height), rows_at(source, pitch, width, height), kind},
             Form::synchronous);
    });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t target, size_t x, size_t y, const void* source, size_t pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return api(__func__, [&] {
        copy({window_of(target, x, y, width, height), rows_at(source, pitch, width, height), kind},
             Form::asynchronous, stream);
    });
}

cudaError_t cudaMemcpy2DFromArray(void* target, size_t pitch, cudaArray_const_t source, size_t x, size_t y,
                                  size_t width, size_t height, cudaMemcpyKind kind) {
    return api(__func__, [&] {
        copy({rows_at(target, pitch, width, height), window_of(source, x, y, width, height), kind},
             Form::synchronous);
    });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* target, size_t pitch, cudaArray_const_t source, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
    return api(__func__, [&] {
        copy({rows_at(target, pitch, width, height), window_of(source, x, y, width, height), kind},
             Form::asynchronous, stream);
    });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t target, size_t target_x, size_t target_y,
                                     cudaArray_const_t source, size_t source_x, size_t source_y, size_t width,
                                     size_t height, cudaMemcpyKind kind) {
    return api(__func__, [&] {
        copy({window_of(target, target_x, target_y, width, height),
              window_of(source, source_x, source_y, width, height), kind},
             Form::synchronous);
    });
}
