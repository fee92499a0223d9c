#pragma once

#include "sim/machine/kernel_launch.hpp"

namespace stagesim::sim::machine {

constexpr std::uint64_t count_nonzero_bytes(std::uint64_t word) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    constexpr std::uint64_t low_bits = 0x7f * ones;
    // The sum carries any low bit into its byte's highest, and the product adds those up in its top byte.
    const std::uint64_t flags = (((word & low_bits) + low_bits) | word) >> 7 & ones;
    return flags * ones >> 56;
}

/// The distance between the copies of a local array in a pack of work-groups, rounded up to keep each
/// aligned.
constexpr std::uint64_t member_stride(std::uint64_t bytes) {
    constexpr std::uint64_t widest_cell = 16;
    return (bytes + widest_cell - 1) / widest_cell * widest_cell;
}

/// Local and private memory have this many spare bytes at each end, so that a replay can move a whole row of
/// lanes of which only some take part.
inline constexpr std::size_t row_margin = most_lanes * sizeof(std::uint64_t);

/// An array as one work-group sees it.
struct Region {
    /// The array's position in the launch's AddressSpace.
    isa::ArrayId position = 0;
    isa::Space space = isa::Space::global;
    /// The address of its first byte.
    std::uint64_t base = 0;
    std::byte* data = nullptr;
    /// The size in bytes. For a private array, the size of one work-item's copy.
    std::uint64_t bytes = 0;
    /// Null for a local or private array.
    Allocation* allocation = nullptr;
    /// The distance between two work-items' copies; 0 unless the array is private.
    std::uint64_t item_stride = 0;
    /// The distance between two work-groups' copies in a pack; 0 unless the array is local and groups are
    /// packed.
    std::uint64_t member_stride = 0;
    /// For each byte, a mask of its bits that were never written. A global array has this only if its
    /// allocation does.
    std::uint8_t* unwritten = nullptr;
    /// How many bytes have unwritten bits.
    std::uint64_t unwritten_count = 0;

    /// The bytes before this offset are no part of the array: see isa::Array::skew.
    std::uint32_t skew = 0;
    /// An access that needs more than this depends on where a compiler puts the array.
    std::uint32_t promised_alignment = isa::widest_alignment;
    /// The work-group has stored an address of this local or private array in global memory.
    bool is_published = false;

    bool holds(std::uint64_t offset, std::uint64_t size) const {
        return size <= bytes && offset <= bytes - size && offset >= skew;
    }

    /// The unwritten bits of the value at `position`, whose `size` is at most eight bytes.
    std::uint64_t unwritten_bits(std::uint64_t position, unsigned size) const;
    void set_unwritten_bits(std::uint64_t position, unsigned size, std::uint64_t bits);
    void mark_written(std::uint64_t position, std::uint64_t size);
    void mark_unwritten(std::uint64_t position, std::uint64_t size);
};

/// The memory that one work-group can reach: its own local and private arrays, and the launch's global ones.
class GroupMemory {
public:
    GroupMemory(const KernelLaunch& launch, unsigned pack_size);

    /// Readies the local and private arrays for another work-group.
    void reset();
    /// The same for a replay, which follows no unwritten bytes, and has private arrays of its own.
    void reset_for_replay();

    /// The array that the address points into or near; null if there is none.
    Region* find(std::uint64_t address) {
        const isa::ArrayId position = space_.position_of(address);
        return position == launch::AddressSpace::none ? nullptr : &regions_[position];
    }
    /// The same, but also null unless all `bytes` bytes lie inside the array.
    Region* find(std::uint64_t address, std::uint64_t bytes) {
        Region* const region = find(address);
        return region != nullptr && region->holds(isa::offset_of(address), bytes) ? region : nullptr;
    }
    Region& operator[](isa::ArrayId position) { return regions_[position]; }
    DeviceMemory& device() { return device_; }

private:
    std::uint64_t bytes_in_group(const Region& region) const;

    const launch::AddressSpace& space_;
    DeviceMemory& device_;
    std::uint64_t items_;
    unsigned pack_size_;
    std::vector<Region> regions_;
    std::vector<Code::Line> storage_;
    std::vector<std::uint8_t> unwritten_;
};

} // namespace stagesim::sim::machine
