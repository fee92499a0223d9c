#pragma once

#include "isa/program/address.hpp"
#include "sim/memory/lanes.hpp"

#include <algorithm>
#include <optional>

namespace stagesim::sim::memory {

enum class Use : std::uint8_t { read, write, atomic_read, atomic_write };

constexpr bool writes(Use use) {
    return use == Use::write || use == Use::atomic_write;
}

constexpr bool is_atomic(Use use) {
    return use == Use::atomic_read || use == Use::atomic_write;
}

/// The bytes of an array from `begin` up to `end`.
struct ByteRange {
    std::uint64_t begin = ~std::uint64_t{0};
    std::uint64_t end = 0;

    bool overlaps(const ByteRange& other) const { return begin < other.end && other.begin < end; }
    void include(const ByteRange& other) {
        begin = std::min(begin, other.begin);
        end = std::max(end, other.end);
    }
};

/// The rank of the cluster's other work-group to which some local memory belongs. It is empty for a
/// work-group's own.
using Peer = std::optional<std::uint8_t>;

/// What some lanes of a wavefront do to one array in one instruction, all of it in bounds.
struct Access {
    /// The array's position in the launch's AddressSpace.
    isa::ArrayId array = 0;
    Use use = Use::read;
    std::uint32_t instruction = 0;
    /// The linear local id of lane 0.
    std::uint32_t first_item = 0;
    LaneMask lanes = 0;
    /// For each lane, the byte offset into the array.
    const std::uint64_t* offsets = nullptr;
    std::uint32_t bytes = 0;
    /// A byte range that covers every lane's access.
    ByteRange hull;
    /// Its trailing zeros give the offsets' common alignment, as those of their bitwise OR do.
    std::uint64_t offset_bits = 0;
    /// The lanes are consecutive, and their accesses fill `hull` in lane order with no gaps.
    bool is_dense = false;
    Peer peer{};
};

/// Calls `body` with the bytes of each lane, or at once with those of lanes that continue each other.
template <class Body>
void for_each_run(const Access& access, Body body) {
    if (access.is_dense) {
        body(access.hull);
        return;
    }
    const std::uint64_t first = access.offsets[first_lane(access.lanes)];
    ByteRange run{first, first};
    for (const unsigned lane : EachLane(access.lanes)) {
        if (const std::uint64_t offset = access.offsets[lane]; offset != run.end) {
            body(run);
            run = {offset, offset};
        }
        run.end += access.bytes;
    }
    body(run);
}

/// Bytes of one array, all in bounds: `count` pieces, `stride` bytes apart.
struct Pieces {
    isa::ArrayId array = 0;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    std::uint64_t count = 1;
    std::uint64_t stride = 0;
    Peer peer{};

    bool is_empty() const { return bytes == 0 || count == 0; }
    std::uint64_t offset_of(std::uint64_t piece) const { return offset + piece * stride; }
    ByteRange hull() const { return {offset, offset_of(count - 1) + bytes}; }
};

} // namespace stagesim::sim::memory
