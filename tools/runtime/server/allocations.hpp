#pragma once

#include "tools/runtime/server/process.hpp"

namespace stagesim::tools::server {

/// The memory that a process has allocated, and where it did so.
class Allocations {
public:
    explicit Allocations(Process& process);
    ~Allocations();
    Allocations(const Allocations&) = delete;
    Allocations& operator=(const Allocations&) = delete;

    /// The descriptor of the memory that the process shares with the simulator.
    int shared_file() const { return shared_descriptor_; }

    protocol::Allocated allocate(const protocol::Allocate& request);
    protocol::Allocated allocate(const protocol::AllocateView& request);
    void free(protocol::Address address, protocol::Site site);

    /// The allocation that holds the box. Throws an Error if none does, since the runtime has checked that.
    sim::memory::Allocation& holder_of(const protocol::Box& box) const;
    /// All of it has been written, so kernels need not track that any more.
    void note_all_written(sim::memory::Allocation& allocation);

    /// "the 4,096 bytes from cudaMalloc at scan.cu:12", for an address in or near an allocation, freed or
    /// not.
    std::string describe(protocol::Address address) const;
    /// Appends the lines that allocated and freed it, as far as they are known.
    void add_locations(protocol::Address address, std::vector<FindingLocation>& locations) const;

private:
    struct Origin {
        protocol::Site allocated = 0;
        protocol::Site freed = 0;
        std::uint64_t bytes = 0;
        std::optional<std::uint64_t> file_offset;
        bool has_parts = false;
    };

    protocol::Address allocate_shared(const isa::Array& label, Origin& origin);

    Process& process_;
    int shared_descriptor_;
    std::uint64_t shared_bytes_ = 0;
    std::uint64_t used_bytes_ = 0;
    std::map<isa::ArrayId, Origin> origins_;
};

} // namespace stagesim::tools::server
