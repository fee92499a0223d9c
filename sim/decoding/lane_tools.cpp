#include "sim/decoding/lane_loops.hpp"
#include "sim/decoding/vector_targets.hpp"

#include <algorithm>
#include <array>

namespace stagesim::sim {
namespace {

/// A table, since testing a bit against it vectorises on every instruction set and a shift by lane does not.
template <class T, unsigned count>
constexpr std::array<T, count> bit_of_lane = [] {
    std::array<T, count> bits{};
    for (unsigned lane = 0; lane < count; ++lane) {
        bits[lane] = T{1} << lane;
    }
    return bits;
}();

/// All ones where the lane's bit is set in a chunk's mask.
template <class T>
inline T spread(T chunk_mask, unsigned lane) {
    return (chunk_mask & bit_of_lane<T, chunk_lanes>[lane]) != 0 ? ~T{0} : T{0};
}

template <class T>
inline void blend(T* __restrict result, const T* __restrict values, LaneMask active, unsigned lanes) {
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        const auto chunk_mask = static_cast<T>(active >> first);
#pragma GCC unroll 1
        for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
            const T keep_new = spread(chunk_mask, lane);
            result[first + lane] = (values[first + lane] & keep_new) | (result[first + lane] & ~keep_new);
        }
    }
}

inline LaneMask lanes_unequal_to(const std::uint32_t* values, std::uint32_t value, unsigned lanes) {
    LaneMask mask = 0;
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        std::uint32_t chunk_mask = 0;
#pragma GCC unroll 1
        for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
            const std::uint32_t differs = values[first + lane] != value ? ~0U : 0U;
            chunk_mask |= differs & bit_of_lane<std::uint32_t, chunk_lanes>[lane];
        }
        mask |= LaneMask{chunk_mask} << first;
    }
    return mask;
}

inline void increment(std::uint32_t* values, LaneMask active, unsigned lanes) {
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        const auto chunk_mask = static_cast<std::uint32_t>(active >> first);
#pragma GCC unroll 1
        for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
            values[first + lane] += spread(chunk_mask, lane) & 1U;
        }
    }
}

template <class T>
inline void offset(T* __restrict result, const std::uint32_t* __restrict values, std::uint64_t base,
                   LaneMask active, unsigned lanes) {
    for (std::size_t first = 0; first < lanes; first += chunk_lanes) {
        const auto chunk_mask = static_cast<T>(active >> first);
#pragma GCC unroll 1
        for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
            const T keep_new = spread(chunk_mask, lane);
            result[first + lane] = ((static_cast<T>(base) + values[first + lane]) & keep_new) |
                                   (result[first + lane] & ~keep_new);
        }
    }
}

inline OffsetSummary locate(std::uint64_t* __restrict offsets, const std::uint64_t* __restrict addresses,
                            std::uint64_t base, LaneMask active, unsigned lanes) {
    std::uint64_t lowest = ~std::uint64_t{0};
    std::uint64_t highest = 0;
    std::uint64_t bits = 0;
    for (unsigned lane = 0; lane < lanes / chunk_lanes * chunk_lanes; ++lane) {
        const std::uint64_t offset = addresses[lane] - base;
        const std::uint64_t counts =
            (active & bit_of_lane<LaneMask, most_lanes>[lane]) != 0 ? ~std::uint64_t{0} : 0;
        offsets[lane] = offset;
        const std::uint64_t or_highest = offset | ~counts;
        const std::uint64_t or_zero = offset & counts;
        lowest = or_highest < lowest ? or_highest : lowest;
        highest = or_zero > highest ? or_zero : highest;
        bits |= or_zero;
    }
    return {lowest, highest, bits};
}

} // namespace

const LaneTools& lane_tools() {
    static const LaneTools tools{VectorTargets<blend<std::uint32_t>>::widest(),
                                 VectorTargets<blend<std::uint64_t>>::widest(),
                                 VectorTargets<lanes_unequal_to>::widest(),
                                 VectorTargets<increment>::widest(),
                                 VectorTargets<offset<std::uint32_t>>::widest(),
                                 VectorTargets<offset<std::uint64_t>>::widest(),
                                 VectorTargets<locate>::widest()};
    return tools;
}

} // namespace stagesim::sim
