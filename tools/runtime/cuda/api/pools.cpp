// Memory that is allocated and freed in the order of a stream. A pool keeps no freed memory, so that a later
// use of it is found.
#include "tools/runtime/cuda/core/memory.hpp"
#include "tools/runtime/cuda/core/properties.hpp"
#include "tools/runtime/cuda/core/streams.hpp"

using namespace stagesim::tools::cudart;

namespace {

struct Pool {
    using Handle = cudaMemPool_t;
    static constexpr const char* noun = "memory pool";

    std::map<cudaMemPoolAttr, std::uint64_t> attributes{
        {cudaMemPoolReuseFollowEventDependencies, 1},
        {cudaMemPoolReuseAllowOpportunistic, 1},
        {cudaMemPoolReuseAllowInternalDependencies, 1},
        {cudaMemPoolAttrReleaseThreshold, 0},
        {cudaMemPoolAttrReservedMemHigh, 0},
        {cudaMemPoolAttrUsedMemHigh, 0},
    };
};

struct DevicePools {
    cudaMemPool_t by_default = all<Pool>().add({});
    cudaMemPool_t current = by_default;
};

/// These attributes are an `int`, and the others have 64 bits.
bool is_switch(cudaMemPoolAttr attribute) {
    return attribute < cudaMemPoolAttrReleaseThreshold;
}

std::uint64_t& stored_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
    auto& attributes = all<Pool>().at(pool).attributes;
    require(attributes.contains(attribute), "the attribute is unknown, or cannot be set");
    return attributes[attribute];
}

void allocate_in_stream(void** result, std::size_t bytes, cudaMemPool_t pool, cudaStream_t handle) {
    pointee(result) = nullptr;
    all<Pool>().at(pool);
    Stream& stream = stream_of(handle);
    if (bytes == 0) {
        return;
    }
    submit(stream, empty_operation(cudaGraphNodeTypeMemAlloc));
    auto& allocations = the<Allocations>();
    *result = pointer_to(stream.capture ? allocations.allocate(bytes, MemoryKind::graph).address
                                        : allocations.allocate(bytes, MemoryKind::pooled, pool).address);
    for (const cudaMemPoolAttr peak : {cudaMemPoolAttrReservedMemHigh, cudaMemPoolAttrUsedMemHigh}) {
        stored_attribute(pool, peak) = std::max(stored_attribute(pool, peak), allocations.used_bytes(pool));
    }
}

} // namespace

cudaError_t cudaMallocAsync(void** result, size_t bytes, cudaStream_t stream) {
    return api(__func__, [&] { allocate_in_stream(result, bytes, the<DevicePools>().current, stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** result, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    return api(__func__, [&] { allocate_in_stream(result, bytes, pool, stream); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
    return api(__func__, [&] {
        if (pointer != nullptr) {
            submit(stream_of(stream), free_operation(pointer));
        }
    });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* result, const cudaMemPoolProps* properties) {
    return api(__func__, [&] {
        if (pointee(properties).location.type != cudaMemLocationTypeDevice) {
            refuse("a memory pool outside the device");
        }
        require_device(properties->location.id);
        pointee(result) = all<Pool>().add({});
    });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    return api(__func__, [&] {
        auto& pools = the<DevicePools>();
        require(pool != pools.by_default, "the default pool cannot be destroyed");
        all<Pool>().remove(pool);
        if (pools.current == pool) {
            pools.current = pools.by_default;
        }
    });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* result) {
    return api(__func__, [&] {
        all<Pool>().at(pool);
        const bool is_usage =
            attribute == cudaMemPoolAttrUsedMemCurrent || attribute == cudaMemPoolAttrReservedMemCurrent;
        const std::uint64_t value =
            is_usage ? the<Allocations>().used_bytes(pool) : stored_attribute(pool, attribute);
        if (is_switch(attribute)) {
            pointee(static_cast<int*>(result)) = static_cast<int>(value);
        } else {
            pointee(static_cast<std::uint64_t*>(result)) = value;
        }
    });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return api(__func__, [&] {
        stored_attribute(pool, attribute) = is_switch(attribute)
                                                ? pointee(static_cast<int*>(value))
                                                : pointee(static_cast<std::uint64_t*>(value));
    });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc*, size_t) {
    return api(__func__, [&] { all<Pool>().at(pool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
    return api(__func__, [&] { all<Pool>().at(pool); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* result, int device) {
    return api(__func__, [&] {
        require_device(device);
        pointee(result) = the<DevicePools>().by_default;
    });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* result, int device) {
    return api(__func__, [&] {
        require_device(device);
        pointee(result) = the<DevicePools>().current;
    });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    return api(__func__, [&] {
        require_device(device);
        all<Pool>().at(pool);
        the<DevicePools>().current = pool;
    });
}
