// Device memory and managed memory.
#include "tools/runtime/cuda/core/memory.hpp"
#include "tools/runtime/cuda/core/capture.hpp"
#include "tools/runtime/cuda/core/properties.hpp"
#include "tools/runtime/cuda/core/transfers.hpp"

using namespace stagesim::tools::cudart;

namespace {

/// Rows start at the alignment that textures need.
std::size_t allocate_rows(void** result, std::size_t row_bytes, std::size_t rows, std::size_t slices) {
    const std::size_t alignment = device_properties().textureAlignment;
    require(row_bytes <= device_properties().memPitch, "a row is longer than the largest pitch");
    const std::size_t pitch = (row_bytes + alignment - 1) / alignment * alignment;
    allocate_into(result, saturated_product({pitch, rows, slices}), MemoryKind::device);
    return pitch;
}

void require_managed(const void* start, std::size_t bytes) {
    const Allocation* const allocation = the<Allocations>().locate(bytes_at(start, bytes)).allocation;
    require(allocation != nullptr && allocation->is_managed(), "the memory is not managed");
}

void require_processor(int device) {
    if (device != cudaCpuDeviceId) {
        require_device(device);
    }
}

cudaPointerAttributes attributes_of(const void* pointer) {
    const auto [allocation, address] = the<Allocations>().find(address_of(pointer));
    void* const same = const_cast<void*>(pointer);
    if (allocation == nullptr || allocation->is_freed) {
        return {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    }
    if (allocation->is_device_only()) {
        return {cudaMemoryTypeDevice, 0, same, nullptr};
    }
    the<Allocations>().expose(*allocation);
    return {allocation->is_managed() ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0, pointer_to(address),
            same};
}

} // namespace

cudaError_t cudaMalloc(void** result, size_t bytes) {
    return api(__func__, [&] { allocate_into(result, bytes, MemoryKind::device); });
}

cudaError_t cudaMallocPitch(void** result, size_t* pitch, size_t row_bytes, size_t rows) {
    return api(__func__, [&] { pointee(pitch) = allocate_rows(result, row_bytes, rows, 1); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* result, cudaExtent size) {
    return api(__func__, [&] {
        pointee(result) = {.xsize = size.width, .ysize = size.height};
        result->pitch = allocate_rows(&result->ptr, size.width, size.height, size.depth);
    });
}

cudaError_t cudaMallocManaged(void** result, size_t bytes, unsigned flags) {
    return api(__func__, [&] {
        require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
                "the flags are neither cudaMemAttachGlobal nor cudaMemAttachHost");
        allocate_into(result, bytes, MemoryKind::managed);
    });
}

cudaError_t cudaFree(void* pointer) {
    return api(__func__, [&] {
        if (pointer == nullptr) {
            return;
        }
        Allocation& allocation = the<Allocations>().starting_at(pointer);
        if (allocation.kind == MemoryKind::pooled) {
            // The host does not wait here. In a stream of its own, the simulator checks that it need not.
            the<Allocations>().free(allocation, {site(), new_stream_number()});
        } else if (allocation.kind != MemoryKind::graph) {
            require(!allocation.is_host_memory(), "the memory is the host's, so it needs cudaFreeHost");
            require(allocation.kind == MemoryKind::device || allocation.kind == MemoryKind::managed,
                    "the memory does not come from cudaMalloc");
            wait_and_free(allocation);
        }
    });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
    return api(__func__, [&] {
        const std::uint64_t total = simulator().device().memory_bytes;
        store_if_wanted(free_bytes, total - std::min(total, the<Allocations>().used_bytes()));
        store_if_wanted(total_bytes, total);
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
    return api(__func__, [&] { pointee(result) = attributes_of(pointer); });
}

// Managed memory has one place here, so these only check their arguments.

cudaError_t cudaMemAdvise(const void* start, size_t bytes, cudaMemoryAdvise advice, int device) {
    return api(__func__, [&] {
        require_managed(start, bytes);
        if (advice != cudaMemAdviseSetReadMostly && advice != cudaMemAdviseUnsetReadMostly &&
            advice != cudaMemAdviseUnsetPreferredLocation) {
            require_processor(device);
        }
    });
}

cudaError_t cudaMemPrefetchAsync(const void* start, size_t bytes, int device, cudaStream_t stream) {
    return api(__func__, [&] {
        require_managed(start, bytes);
        require_processor(device);
        submit(stream_of(stream), empty_operation());
    });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* start, size_t bytes, unsigned) {
    return api(__func__, [&] {
        require_managed(start, bytes);
        submit(stream_of(stream), empty_operation());
    });
}
