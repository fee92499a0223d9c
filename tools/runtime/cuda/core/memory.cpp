#include "tools/runtime/cuda/core/memory.hpp"

#include "tools/runtime/cuda/core/capture.hpp"

namespace stagesim::tools::cudart {

std::uint64_t saturated_product(std::initializer_list<std::uint64_t> factors) {
    std::uint64_t product = 1;
    for (const std::uint64_t factor : factors) {
        if (__builtin_mul_overflow(product, factor, &product)) {
            product = UINT64_MAX;
        }
    }
    return product;
}

void allocate_into(void** result, std::uint64_t bytes, MemoryKind kind, unsigned flags) {
    pointee(result) = nullptr;
    require_no_strict_capture();
    if (bytes != 0) {
        Allocation& allocation = the<Allocations>().allocate(bytes, kind);
        allocation.flags = flags;
        *result = pointer_to(allocation.address);
    }
}

void wait_and_free(Allocation& allocation) {
    require_no_strict_capture();
    wait_for_device();
    the<Allocations>().free(allocation, {site()});
}

Operation free_operation(const void* pointer) {
    const MemoryKind kind = the<Allocations>().starting_at(pointer).kind;
    if (kind == MemoryKind::graph) {
        return empty_operation(cudaGraphNodeTypeMemFree);
    }
    require(kind == MemoryKind::pooled || kind == MemoryKind::device,
            "the memory comes from neither cudaMallocAsync nor cudaMalloc");
    return {cudaGraphNodeTypeMemFree, [pointer](const Command& command) {
                return the<Allocations>().free(the<Allocations>().starting_at(pointer), command);
            }};
}

} // namespace stagesim::tools::cudart
