#pragma once

#include "sim/memory/global_memory.hpp"

namespace stagesim::sim::memory {

constexpr std::uint64_t count_nonzero_bytes(std::uint64_t word) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    constexpr std::uint64_t low_bits = 0x7f * ones;
    // The sum carries any low bit into its byte's highest, and the product adds those up in its top byte.
    const std::uint64_t flags = (((word & low_bits) + low_bits) | word) >> 7 & ones;
    return flags * ones >> 56;
}

/// What a local array takes for each member of a pack of work-groups. Every member's stays aligned.
constexpr std::uint64_t member_stride(std::uint64_t bytes) {
    constexpr std::uint64_t widest_cell = 16;
    return (bytes + widest_cell - 1) / widest_cell * widest_cell;
}

/// An array as one work-group sees it.
struct Region {
    isa::Space space = isa::Space::global;
    std::byte* data = nullptr;
    /// For a private array, of one work-item's.
    std::uint64_t bytes = 0;
    /// From one work-item's bytes to the next one's; 0 unless the array is private.
    std::uint64_t item_stride = 0;
    /// The same from one member of a pack of work-groups to the next; 0 unless the array is local to a pack.
    std::uint64_t member_stride = 0;
    /// Beside each byte of a local or private array, the bits of it that nothing has written.
    std::uint8_t* unwritten = nullptr;
    /// How many bytes have such bits.
    std::uint64_t unwritten_count = 0;

    bool holds(std::uint64_t offset, std::uint64_t size) const {
        return size <= bytes && offset <= bytes - size;
    }

    /// Of a value, which has at most eight bytes.
    std::uint64_t unwritten_bits(std::uint64_t position, unsigned size) const;
    void set_unwritten_bits(std::uint64_t position, unsigned size, std::uint64_t bits);
    void mark_written(std::uint64_t position, std::uint64_t size);
};

/// The memory that one work-group can reach: its own local and private arrays, and the launch's global ones.
class GroupMemory {
public:
    GroupMemory(const isa::Program& program, const launch::Invocation& invocation, GlobalMemory& global,
                unsigned pack_size);

    /// Readies the local and private arrays for another work-group.
    void reset();

    /// Null if the number is no array's.
    Region* find(isa::ArrayId array) { return array < regions_.size() ? &regions_[array] : nullptr; }
    Region& operator[](isa::ArrayId array) { return regions_[array]; }
    GlobalMemory& global() { return global_; }

private:
    std::uint64_t bytes_in_group(const Region& region) const;

    GlobalMemory& global_;
    std::uint64_t items_;
    unsigned pack_size_;
    std::vector<Region> regions_;
    std::vector<std::byte> storage_;
    std::vector<std::uint8_t> unwritten_;
};

} // namespace stagesim::sim::memory
