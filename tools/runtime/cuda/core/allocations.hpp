#pragma once

#include "tools/runtime/cuda/core/handles.hpp"

#include <set>

namespace stagesim::tools::cudart {

enum class MemoryKind : std::uint8_t {
    device,
    /// From `cudaMallocAsync`.
    pooled,
    /// From a graph's node. It keeps its address for all launches of the graph, so it is never freed.
    graph,
    /// A CUDA array, or the descriptor behind a texture object.
    opaque,
    variable,
    managed,
    managed_variable,
    pinned,
    registered,
};

struct Allocation {
    Address address = 0;
    std::uint64_t bytes = 0;
    MemoryKind kind = MemoryKind::device;
    /// Those of the call that made it.
    unsigned flags = 0;
    /// Registered memory and `__managed__` variables lie in the program's own memory, at this address, and
    /// the device has a mirror of them.
    Address host_address = 0;
    bool is_freed = false;
    cudaMemPool_t pool = nullptr;

    bool is_host_memory() const { return kind == MemoryKind::pinned || kind == MemoryKind::registered; }
    bool is_managed() const { return kind == MemoryKind::managed || kind == MemoryKind::managed_variable; }
    bool is_device_only() const { return !is_host_memory() && !is_managed(); }
};

/// Where a pointer leads.
struct Location {
    /// Null for the host's pageable memory.
    Allocation* allocation = nullptr;
    /// Within an allocation, this is the address that the device knows.
    Address address = 0;
};

/// All memory that the device can reach, and all that it once could.
class Allocations {
public:
    /// Fails if the device's memory is used up.
    Allocation& allocate(std::uint64_t bytes, MemoryKind kind, cudaMemPool_t pool = nullptr);
    /// For memory that the simulator has allocated by itself.
    Allocation& adopt(const Allocation& allocation);
    Done free(Allocation& allocation, const Command& command);
    void free_all();

    /// Makes the allocation the mirror of the program's memory at this address.
    void mirror(Allocation& allocation, Address host_address);
    bool overlaps_mirror(Address host_address, std::uint64_t bytes) const;
    /// Notes that kernels may use a mirror from now on, so that it is exchanged around each launch.
    void expose(const Allocation& allocation);
    void update_exposed_mirrors();
    void update_from_exposed_mirrors();

    /// The allocation may be a freed one. A pointer just past its end still belongs to it.
    Location find(Address pointer);
    /// Like `find`, but fails unless these rows are all pageable, or all inside a live allocation.
    Location locate(const protocol::Box& rows);
    /// Fails for pageable memory too.
    Location locate_on_device(const protocol::Box& rows);

    /// The live allocation that starts here. Fails if there is none.
    Allocation& starting_at(const void* pointer);

    std::uint64_t used_bytes() const { return used_bytes_; }
    std::uint64_t used_bytes(cudaMemPool_t pool) { return used_bytes_by_pool_[pool]; }

private:
    std::map<Address, Allocation> by_address_;
    std::map<Address, Allocation*> mirrors_by_host_address_;
    std::set<const Allocation*> exposed_;
    std::uint64_t used_bytes_ = 0;
    std::map<cudaMemPool_t, std::uint64_t> used_bytes_by_pool_;
};

// These copy rows, given by their device address, to a mirror and from it. Other allocations need nothing.
void update_mirror(const Allocation& allocation, const protocol::Box& rows);
void update_from_mirror(const Allocation& allocation, const protocol::Box& rows);

} // namespace stagesim::tools::cudart
