// The host's memory that the device can reach: pinned or registered.
#include "tools/runtime/cuda/core/memory.hpp"

using namespace stagesim::tools::cudart;

namespace {

Location locate_host_memory(const void* pointer) {
    const Location location = the<Allocations>().find(address_of(pointer));
    require(location.allocation != nullptr && !location.allocation->is_freed &&
                !location.allocation->is_device_only(),
            "the memory is neither pinned nor registered");
    return location;
}

} // namespace

cudaError_t cudaMallocHost(void** result, size_t bytes) {
    return api(__func__, [&] { allocate_into(result, bytes, MemoryKind::pinned); });
}

cudaError_t cudaHostAlloc(void** result, size_t bytes, unsigned flags) {
    return api(__func__, [&] {
        constexpr unsigned known = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
        require((flags & ~known) == 0, "a flag is unknown");
        allocate_into(result, bytes, MemoryKind::pinned, flags);
    });
}

cudaError_t cudaFreeHost(void* pointer) {
    return api(__func__, [&] {
        if (pointer != nullptr) {
            Allocation& allocation = the<Allocations>().starting_at(pointer);
            require(allocation.kind == MemoryKind::pinned, "the memory does not come from cudaMallocHost");
            wait_and_free(allocation);
        }
    });
}

cudaError_t cudaHostRegister(void* start, size_t bytes, unsigned flags) {
    return api(__func__, [&] {
        require(start != nullptr && bytes != 0, "the range is empty");
        auto& allocations = the<Allocations>();
        if (allocations.overlaps_mirror(address_of(start), bytes)) {
            fail(cudaErrorHostMemoryAlreadyRegistered, "part of the range is registered already");
        }
        require(allocations.find(address_of(start)).allocation == nullptr, "the memory is not pageable");
        Allocation& allocation = allocations.allocate(bytes, MemoryKind::registered);
        allocation.flags = flags;
        allocations.mirror(allocation, address_of(start));
    });
}

cudaError_t cudaHostUnregister(void* start) {
    return api(__func__, [&] {
        Allocation* const allocation = the<Allocations>().find(address_of(start)).allocation;
        if (allocation == nullptr || allocation->kind != MemoryKind::registered ||
            allocation->host_address != address_of(start)) {
            fail(cudaErrorHostMemoryNotRegistered, "no registered range starts at the pointer");
        }
        wait_and_free(*allocation);
    });
}

cudaError_t cudaHostGetDevicePointer(void** result, void* pointer, unsigned flags) {
    return api(__func__, [&] {
        require(flags == 0, "the flags must be 0");
        const auto [allocation, address] = locate_host_memory(pointer);
        the<Allocations>().expose(*allocation);
        pointee(result) = pointer_to(address);
    });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
    // With unified addresses, all such memory is mapped.
    return api(__func__,
               [&] { pointee(flags) = locate_host_memory(pointer).allocation->flags | cudaHostAllocMapped; });
}
