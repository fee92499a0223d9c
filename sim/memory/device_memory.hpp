#pragma once

#include "isa/program/program.hpp"
#include "sim/memory/access.hpp"
#include "sim/memory/zeroed_array.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <span>

namespace stagesim::sim::memory {

class Snapshot;

/// What kernels may do with a buffer, as OpenCL's CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY restrict it.
enum class Permission : std::uint8_t { read_write, read_only, write_only };

/// A piece of the device's memory. Its number is part of every address that points into it.
struct Allocation {
    /// Snapshots save memory in pages of this size.
    static constexpr std::uint64_t page_bytes = 16384;

    isa::ArrayId number = 0;
    std::span<std::byte> bytes;
    /// The allocation's name, space and element type, for findings in a kernel that has no array for it.
    isa::Array label;
    Permission permission = Permission::read_write;
    /// If set, its bytes say which bits of `bytes` nothing has written yet. Snapshots save the two together.
    Allocation* unwritten = nullptr;

    /// For a sub-buffer: the allocation of which `bytes` are a part.
    const Allocation* parent = nullptr;

    /// Owns `bytes`; empty if they are borrowed from the caller.
    ZeroedArray<std::byte> storage;
    /// For each page, the DeviceMemory's epoch in which the snapshots last had the chance to save it.
    std::vector<std::atomic<std::uint64_t>> page_epochs;

    std::uint64_t address() const { return isa::base_address(number); }
    std::span<std::byte> page(std::uint64_t index) const;
};

/// The global and constant memory of a device. Allocations outlive launches, so a pointer that one kernel
/// stores means the same to the next.
class DeviceMemory {
public:
    /// Allocates zeroed memory and returns its address. Throws an Error if the host has no room.
    std::uint64_t allocate(std::uint64_t bytes, isa::Array label);
    /// Uses the caller's memory in place, until it is freed.
    std::uint64_t borrow(std::span<std::byte> bytes, isa::Array label);
    /// The same, at an address that a process can map. Throws an Error if those are used up.
    std::uint64_t borrow_host_visible(std::span<std::byte> bytes, isa::Array label);
    /// Gives a part of an allocation an address and bounds of its own. Free it before its parent.
    std::uint64_t borrow_part(std::uint64_t start, std::uint64_t bytes, isa::Array label);
    void free(std::uint64_t address);
    /// Whether the address points into or near an allocation that is no more.
    bool was_freed(std::uint64_t address) const;
    /// Replaces an allocation's bytes with this many zeros, at the same address, and returns them. The live
    /// snapshots take whatever is put there next for what the allocation has always held.
    std::span<std::byte> renew(std::uint64_t address, std::uint64_t bytes);
    /// Marks all of an allocation as never written.
    void track_unwritten_bytes(std::uint64_t address);

    /// The allocation that the address points into or near; null if there is none.
    Allocation* find(std::uint64_t address);
    /// The bytes from the address to the end of its allocation; empty if the address lies in none.
    std::span<std::byte> bytes_from(std::uint64_t address);
    std::map<isa::ArrayId, Allocation>& allocations() { return allocations_; }
    std::uint64_t allocated_bytes() const { return allocated_bytes_; }

    /// Lets the live snapshots save the pages about to be written. Call it before each write, from any
    /// thread.
    void prepare_write(Allocation& allocation, ByteRange range);
    void prepare_write(Allocation& allocation, const Access& access);

    /// A lock held during a wavefront's atomics, which is cheaper than a locked instruction for each lane.
    std::mutex& atomics() { return atomics_; }

private:
    friend class Snapshot;

    /// A range of allocation numbers, which are handed out in turn.
    struct Numbers {
        isa::ArrayId first = 0;
        isa::ArrayId last = 0;
        std::uint64_t handed_out = 0;
    };

    std::uint64_t add(Numbers& numbers, std::span<std::byte> bytes, isa::Array label);
    void save_page(Allocation& allocation, std::uint64_t page);

    std::map<isa::ArrayId, Allocation> allocations_;
    std::uint64_t allocated_bytes_ = 0;
    Numbers device_numbers_{isa::first_allocation, isa::last_allocation};
    Numbers host_visible_numbers_{isa::first_host_visible, isa::last_host_visible};

    std::vector<Snapshot*> snapshots_;
    /// Advances whenever a snapshot may be missing pages that all snapshots had saved, so that writes save
    /// them again.
    std::uint64_t epoch_ = 0;
    std::mutex saving_;
    std::mutex atomics_;
};

} // namespace stagesim::sim::memory
