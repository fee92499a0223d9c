#pragma once

#include "sim/machine/instructions/instructions.hpp"

namespace stagesim::sim::machine {

template <class T>
T read_as(const void* source) {
    T value;
    std::memcpy(&value, source, sizeof value);
    return value;
}

/// Calls `body` with a value of the unsigned type of this size.
template <class Body>
auto with_type_of_size(unsigned bytes, Body body) {
    switch (bytes) {
    case sizeof(std::uint32_t):
        return body(std::uint32_t{});
    case sizeof(std::uint64_t):
        return body(std::uint64_t{});
    case sizeof(std::uint16_t):
        return body(std::uint16_t{});
    default:
        return body(std::uint8_t{});
    }
}

template <class T>
using RegisterOf = std::conditional_t<sizeof(T) == sizeof(std::uint64_t), std::uint64_t, std::uint32_t>;

/// Calls `body` for each lane of the mask. A mask of the first n lanes gets a plain loop, which can be
/// unrolled.
template <class Body>
void for_each_lane(LaneMask lanes, Body body) {
    if ((lanes & (lanes + 1)) != 0) {
        for (const unsigned lane : EachLane(lanes)) {
            body(lane);
        }
        return;
    }
    const std::size_t count = std::countr_one(lanes);
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < count; ++lane) {
        body(lane);
    }
}

/// An access within one array, with the place of each lane's bytes in the host's memory.
struct PlacedAccess {
    WorkGroup& group;
    Wavefront& wavefront;
    const Decoded& operation;
    const Access& access;
    Region& region;
    /// For each lane, the byte offset from the start of the region's data.
    const std::uint64_t* positions;

    /// Whether the wavefront is being tested for a loop that spins without changing anything.
    bool is_probing() const { return wavefront.probe.passes_left != 0; }
    bool is_shared() const { return region.space == isa::Space::local || region.space == isa::Space::global; }
    std::uint64_t address(unsigned lane) const { return region.base + access.offsets[lane]; }
    std::size_t hull_bytes() const { return access.hull.end - access.hull.begin; }

    /// Whether memory and the register have the same layout, so that one memcpy serves all lanes.
    template <class T>
    bool is_one_block() const {
        return std::is_same_v<T, RegisterOf<T>> && access.is_dense && access.bytes == sizeof(T);
    }

    template <class T>
    bool touches_unwritten(std::size_t displacement) const {
        if (region.unwritten_count == 0) {
            return false;
        }
        if (is_one_block<T>()) {
            static constexpr std::array<T, most_lanes> none{};
            return std::memcmp(region.unwritten + access.hull.begin, none.data(), hull_bytes()) != 0;
        }
        T flags = 0;
        const std::uint8_t* const unwritten = region.unwritten + displacement;
        for_each_lane(access.lanes,
                      [&](std::size_t lane) { flags |= read_as<T>(unwritten + positions[lane]); });
        return flags != 0;
    }

    Taint taint_in_memory(unsigned lane, std::size_t displacement) const {
        const Taint taint = taint_at(group, region, positions[lane] + displacement, operation.component_bytes,
                                     {.origin = operation.index, .source = address(lane) + displacement});
        return group.races_on(taint.origin) ? Taint{} : taint;
    }

    /// Unwritten bytes may be copied around in local and private memory, but must not reach an output.
    void store_taint(unsigned lane, std::size_t displacement, const Taint& taint) {
        const std::uint64_t position = positions[lane] + displacement;
        if (region.space != isa::Space::global) {
            region.set_unwritten_bits(position, operation.component_bytes, taint.bits);
            group.stored_taints[region.data + position] = taint;
            return;
        }
        require_written_output(group, operation.index, access.first_item + lane, region, position, taint);
    }
};

// atomics.cpp
/// Performs one lane's atomic on its cell, and returns what that held. Only a compare-exchange reads
/// `expected`.
std::uint64_t update_cell(const isa::Instruction& atomic, std::byte* cell, std::uint64_t value,
                          std::uint64_t expected);
void perform_atomic(const PlacedAccess& placed);

} // namespace stagesim::sim::machine
