#pragma once

#include "sim/launch/invocation.hpp"

namespace stagesim::sim::launch {

/// An array that a launch can reach: one of the work-group's own, or an allocation.
struct BoundArray {
    /// Gives the name, element type and shape. It is the program's array that points into this memory, or
    /// else the allocation's label.
    const isa::Array* declaration = nullptr;
    isa::Space space = isa::Space::global;
    /// The address of its first byte.
    std::uint64_t base = 0;
    /// The size in bytes. For a private array, the size of one work-item's copy.
    std::uint64_t bytes = 0;
    /// The byte offset of the declaration's element 0, which is not 0 if an argument points inside the
    /// allocation, or if a local array has a skew.
    std::int64_t start = 0;
    /// Null for a local or private array.
    memory::Allocation* allocation = nullptr;
};

/// Maps the addresses of one launch to arrays. Each array is listed once, however many pointers lead into it,
/// and other tables are indexed by its position here. The program's arrays come first, at their own numbers;
/// one that is null or points into an earlier one has size 0. Other allocations follow, if the kernel can
/// obtain pointers to them.
class AddressSpace {
public:
    static constexpr isa::ArrayId none = ~isa::ArrayId{0};

    AddressSpace(const isa::Program& program, const Invocation& invocation);

    const std::vector<BoundArray>& arrays() const { return arrays_; }
    const BoundArray& operator[](isa::ArrayId position) const { return arrays_[position]; }

    /// The position of the array that the address points into or near, or `none`.
    isa::ArrayId position_of(std::uint64_t address) const {
        const isa::ArrayId number = isa::array_of(address);
        std::size_t slot = first_slot(number);
        while (slots_[slot].number != number && slots_[slot].position != none) {
            slot = (slot + 1) % slots_.size();
        }
        return slots_[slot].position;
    }

    /// The array that the address points into or near; null if there is none.
    const BoundArray* find(std::uint64_t address) const {
        const isa::ArrayId position = position_of(address);
        return position == none ? nullptr : &arrays_[position];
    }

    /// Translates a constant address of the program into the actual address in this launch.
    std::uint64_t relocate(std::uint64_t address) const;

private:
    /// An entry of the hash table from array numbers to positions. It is open-addressed, since every access
    /// uses it.
    struct Slot {
        isa::ArrayId number = none;
        isa::ArrayId position = none;
    };

    std::size_t first_slot(isa::ArrayId number) const {
        constexpr std::uint32_t golden_ratio = 0x9e3779b9;
        return (number * golden_ratio) >> hash_shift_;
    }

    void add_to_table(isa::ArrayId position);
    void bind(isa::ArrayId id, memory::DeviceMemory& memory, bool follows_stored_pointers);

    std::vector<BoundArray> arrays_;
    /// For each of the program's arrays, the address of its element 0.
    std::vector<std::uint64_t> addresses_;
    std::vector<Slot> slots_;
    unsigned hash_shift_ = 0;
};

} // namespace stagesim::sim::launch
