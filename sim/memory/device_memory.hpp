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

/// A piece of the device's memory. Its number is part of every address that points into it.
struct Allocation {
    /// Snapshots save memory in pages of this size.
    static constexpr std::uint64_t page_bytes = 16384;

    isa::ArrayId number = 0;
    std::span<std::byte> bytes;
    /// Its name, space and element, for a kernel that reaches it through none of its own arrays.
    isa::Array label;

    /// Empty where the bytes are borrowed.
    ZeroedArray<std::byte> storage;
    /// By page, the DeviceMemory's epoch in which it was last offered to the snapshots.
    std::vector<std::atomic<std::uint64_t>> page_epochs;

    std::uint64_t address() const { return isa::base_address(number); }
    std::span<std::byte> page(std::uint64_t index) const;
};

/// The global and constant memory of a device. Allocations outlive launches, so a pointer that one kernel
/// stores means the same to the next.
class DeviceMemory {
public:
    /// Of zeros. Returns its address, or throws an Error if this machine has no room.
    std::uint64_t allocate(std::uint64_t bytes, isa::Array label);
    /// Uses the caller's memory in place, until it is freed.
    std::uint64_t borrow(std::span<std::byte> bytes, isa::Array label);
    void free(std::uint64_t address);

    /// Null if the address points into no allocation, nor near one.
    Allocation* find(std::uint64_t address);
    /// From the address to the end of its allocation; empty if it lies in none.
    std::span<std::byte> bytes_from(std::uint64_t address);
    std::map<isa::ArrayId, Allocation>& allocations() { return allocations_; }
    std::uint64_t allocated_bytes() const { return allocated_bytes_; }

    /// Must come before each write while a Snapshot lives. Any thread may call these.
    void prepare_write(Allocation& allocation, ByteRange range);
    void prepare_write(Allocation& allocation, const Access& access);

    /// Held over a wavefront's atomics: cheaper than a locked instruction for each lane.
    std::mutex& atomics() { return atomics_; }

private:
    friend class Snapshot;

    void save_page(Allocation& allocation, std::uint64_t page);

    std::map<isa::ArrayId, Allocation> allocations_;
    std::uint64_t allocated_bytes_ = 0;
    isa::ArrayId next_number_ = isa::first_allocation;

    std::vector<Snapshot*> snapshots_;
    /// Goes up whenever some snapshot may lack pages that all of them had.
    std::uint64_t epoch_ = 0;
    std::mutex saving_;
    std::mutex atomics_;
};

} // namespace stagesim::sim::memory
