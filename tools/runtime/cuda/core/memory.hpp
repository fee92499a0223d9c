#pragma once

#include "tools/runtime/cuda/core/allocations.hpp"
#include "tools/runtime/cuda/core/operation.hpp"

// The steps that the API's ways of allocating and freeing share.
namespace stagesim::tools::cudart {

/// A size that would wrap around becomes one that no memory has.
std::uint64_t saturated_product(std::initializer_list<std::uint64_t> factors);

/// The result is null after a failure, and for no bytes.
void allocate_into(void** result, std::uint64_t bytes, MemoryKind kind, unsigned flags = 0);
/// Waits for the whole device first, as `cudaFree` does.
void wait_and_free(Allocation& allocation);
/// Frees in the order of a stream.
Operation free_operation(const void* pointer);

} // namespace stagesim::tools::cudart
