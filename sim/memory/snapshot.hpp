#pragma once

#include "sim/memory/device_memory.hpp"

namespace stagesim::sim::memory {

/// The contents of a device's memory at one moment. Taking one is free: a page is copied just before it is
/// first written. Any number can live at once, and be restored in any order and any number of times. No
/// kernel may be running while one is taken, restored or destroyed.
class Snapshot {
public:
    explicit Snapshot(DeviceMemory& memory);
    ~Snapshot();
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    void restore();
    /// Whether the memory still holds the same bytes as the snapshot.
    bool matches_memory() const;
    /// What a page of the allocation held.
    std::span<const std::byte> page(const Allocation& allocation, std::uint64_t index) const;

private:
    friend class DeviceMemory;

    enum class Page : std::uint8_t { unchanged, was_zero, copied };

    struct Saved {
        std::vector<Page> pages;
        ZeroedArray<std::byte> copies;

        /// The saved contents of a page that is not `unchanged`.
        const std::byte* bytes_of(std::uint64_t page) const;
    };

    /// Saves the page, unless it is already saved.
    void keep(const Allocation& allocation, std::uint64_t page);

    DeviceMemory& memory_;
    /// The saved pages, keyed by allocation number.
    std::map<isa::ArrayId, Saved> saved_;
};

/// Puts the memory back when its scope ends.
class Rollback : public Snapshot {
public:
    using Snapshot::Snapshot;
    ~Rollback() { restore(); }
};

} // namespace stagesim::sim::memory
