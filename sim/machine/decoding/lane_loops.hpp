#pragma once

#include "isa/program/instruction.hpp"
#include "sim/memory/lanes.hpp"

// Loops over a wavefront's lanes, compiled for several vector instruction sets; the widest that the processor
// has is chosen at run time. A register is an array with 32 bits a lane, or 64 for the types that need them.
namespace stagesim::sim::decoding {

using namespace memory;

/// Registers hold a whole number of these chunks, so that no loop has a remainder.
inline constexpr unsigned chunk_lanes = 16;

/// Returns `lanes` unchanged, in a form that tells the compiler that it is a multiple of chunk_lanes.
constexpr std::size_t whole_chunks(unsigned lanes) {
    return lanes & ~(chunk_lanes - 1);
}

/// How many lanes a loop must cover, in whole chunks, to reach every lane of the mask.
constexpr unsigned lanes_to_cover(LaneMask lanes) {
    return whole_chunks(std::bit_width(lanes) + chunk_lanes - 1);
}

constexpr bool is_wide(isa::Type type) {
    return isa::size_of(type) == sizeof(std::uint64_t);
}

/// Computes every lane, active or not. The result may be one of the operands.
using LaneLoop = void (*)(void* result, const void* a, const void* b, const void* c, unsigned lanes);

/// A loop, and the operands to call it with.
struct LaneComputation {
    LaneLoop loop = nullptr;
    std::vector<isa::Value> operands;
};

/// Finds the lane loop for a pure instruction. It is null for rare instructions, which use isa::evaluate.
LaneComputation find_lane_loop(const isa::Instruction& pure);

struct OffsetSummary {
    std::uint64_t lowest = 0;
    std::uint64_t highest = 0;
    /// It has as many trailing zeros as the offset with the fewest.
    std::uint64_t bits = 0;
    /// The active lanes are consecutive, and each offset is one stride above the previous lane's.
    bool is_dense = false;
};

struct LaneTools {
    void (*blend_narrow)(std::uint32_t* result, const std::uint32_t* values, LaneMask active, unsigned lanes);
    void (*blend_wide)(std::uint64_t* result, const std::uint64_t* values, LaneMask active, unsigned lanes);
    LaneMask (*lanes_unequal_to)(const std::uint32_t* values, std::uint32_t value, unsigned lanes);
    bool (*is_uniform)(const std::uint64_t* values, LaneMask active, unsigned lanes);
    void (*increment)(std::uint32_t* values, LaneMask active, unsigned lanes);
    /// Adds `base` to the values, in the active lanes.
    void (*offset_narrow)(std::uint32_t* result, const std::uint32_t* values, std::uint64_t base,
                          LaneMask active, unsigned lanes);
    void (*offset_wide)(std::uint64_t* result, const std::uint32_t* values, std::uint64_t base,
                        LaneMask active, unsigned lanes);
    /// Subtracts `base` from the addresses, and summarises the active lanes' offsets.
    OffsetSummary (*locate)(std::uint64_t* offsets, const std::uint64_t* addresses, std::uint64_t base,
                            std::uint32_t stride, LaneMask active, unsigned lanes);
    /// Whether in every active lane the address plus `offset` is at most `last` bytes past the start, and the
    /// start has none of the `low_bits`.
    bool (*are_within)(const std::uint64_t* addresses, std::uint64_t offset, const std::uint64_t* starts,
                       std::uint64_t last, std::uint64_t low_bits, LaneMask active, unsigned lanes);
};

const LaneTools& lane_tools();

} // namespace stagesim::sim::decoding
