#pragma once

#include "tools/runtime/cuda/core/allocations.hpp"

#include <optional>

// The device code of the program's files. Each registers its kernels and variables before `main` runs, and
// the simulator loads it when one of them is first needed.
namespace stagesim::tools::cudart {

struct Kernel {
    protocol::KernelDescription description;
    /// As `cudaFuncSetAttribute` has set them.
    std::optional<std::uint64_t> dynamic_shared_limit;
    int carveout = cudaSharedmemCarveoutDefault;
    bool allows_large_clusters = false;

    std::uint64_t most_dynamic_shared_bytes() const;
    std::uint64_t most_threads() const;
    std::uint64_t largest_cluster() const;
    protocol::Resources resources(std::uint64_t threads, std::uint64_t dynamic_shared_bytes) const;
    /// How many such blocks a multiprocessor holds; 0 if the kernel cannot be launched so.
    unsigned resident_blocks(std::uint64_t threads, std::uint64_t dynamic_shared_bytes) const;
};

/// A block gets more shared memory than this only if its kernel opts in.
std::uint64_t default_shared_bytes();

/// Takes the address that names a kernel in host code.
Kernel& kernel_of(const void* function);
/// Takes the address that names a `__device__`, `__constant__` or `__managed__` variable in host code.
Allocation& variable_of(const void* symbol);

/// Makes each file start anew at its next use.
void unload_modules();

} // namespace stagesim::tools::cudart
