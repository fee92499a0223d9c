// A kernel's attributes and its occupancy.
#include "tools/runtime/cuda/core/modules.hpp"
#include "tools/runtime/cuda/core/properties.hpp"

#include <algorithm>
#include <ranges>

using namespace stagesim::tools::cudart;

namespace {

/// Registers may allow fewer threads than the kernel's bounds do.
int largest_block(const Kernel& kernel) {
    const int warp = device_properties().warpSize;
    int threads = static_cast<int>(kernel.most_threads());
    while (threads > warp && kernel.resident_blocks(threads, 0) == 0) {
        threads -= warp;
    }
    return threads;
}

cudaFuncAttributes attributes_of(const Kernel& kernel) {
    const auto resources = kernel.resources(1, 0);
    const int capability = device_properties().major * 10 + device_properties().minor;
    return {.sharedSizeBytes = kernel.description.local_bytes,
            .localSizeBytes = resources.private_bytes,
            .maxThreadsPerBlock = largest_block(kernel),
            .numRegs = static_cast<int>(resources.registers),
            .ptxVersion = capability,
            .binaryVersion = capability,
            .maxDynamicSharedSizeBytes = static_cast<int>(kernel.most_dynamic_shared_bytes()),
            .preferredShmemCarveout = kernel.carveout};
}

void set_attribute(Kernel& kernel, cudaFuncAttribute attribute, int value) {
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        const std::uint64_t limit = device_properties().sharedMemPerBlockOptin;
        if (value < 0 || value + kernel.description.local_bytes > limit) {
            fail(cudaErrorInvalidValue,
                 "{} dynamic and {} static bytes of shared memory do not fit the {} of a block", value,
                 kernel.description.local_bytes, limit);
        }
        kernel.dynamic_shared_limit = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
        require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                "the carveout is no percentage");
        kernel.carveout = value;
    } else if (attribute >= cudaFuncAttributeRequiredClusterWidth &&
               attribute <= cudaFuncAttributeRequiredClusterDepth) {
        require(value >= 0, "the cluster's size is negative");
        kernel.description.required_cluster_size[attribute - cudaFuncAttributeRequiredClusterWidth] = value;
    } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
        kernel.allows_large_clusters = value != 0;
    }
}

} // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* result, const void* function) {
    return api(__func__, [&] { pointee(result) = attributes_of(kernel_of(function)); });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
    return api(__func__, [&] { set_attribute(kernel_of(function), attribute, value); });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache) {
    return api(__func__, [&] { kernel_of(function); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig) {
    return api(__func__, [&] { kernel_of(function); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                          size_t shared_bytes) {
    return api(__func__, [&] {
        require(threads > 0, "a block has no threads");
        pointee(blocks) = static_cast<int>(kernel_of(function).resident_blocks(threads, shared_bytes));
    });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* function, int blocks,
                                                      int threads) {
    return api(__func__, [&] {
        require(blocks > 0 && threads > 0, "there are no blocks, or no threads");
        const Kernel& kernel = kernel_of(function);
        const auto fits = [&](std::uint32_t bytes) {
            return kernel.resident_blocks(threads, bytes) >= static_cast<unsigned>(blocks);
        };
        require(fits(0), "a multiprocessor does not hold so many blocks");
        const auto sizes =
            std::views::iota(0U, static_cast<unsigned>(kernel.most_dynamic_shared_bytes()) + 1);
        pointee(shared_bytes) = std::ranges::partition_point(sizes, fits) - sizes.begin() - 1;
    });
}

/// Chooses the largest of the sizes that put the most threads on a multiprocessor.
cudaError_t __stagesim_choose_block_size(int* grid_blocks, int* block_threads, const void* function,
                                         size_t (*shared_bytes_for)(void*, int), void* context, int limit) {
    return api("cudaOccupancyMaxPotentialBlockSize", [&] {
        const Kernel& kernel = kernel_of(function);
        const int warp = device_properties().warpSize;
        const int largest = static_cast<int>(kernel.most_threads());
        int best_threads = 0;
        int best_blocks = 0;
        for (int threads = limit > 0 ? std::min(limit, largest) : largest; threads > 0;
             threads = (threads - 1) / warp * warp) {
            const int blocks =
                static_cast<int>(kernel.resident_blocks(threads, shared_bytes_for(context, threads)));
            if (blocks * threads > best_blocks * best_threads) {
                best_threads = threads;
                best_blocks = blocks;
            }
        }
        pointee(grid_blocks) = best_blocks * device_properties().multiProcessorCount;
        pointee(block_threads) = best_threads;
    });
}
