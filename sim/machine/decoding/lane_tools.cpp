#include "sim/machine/decoding/lane_loops.hpp"
#include "sim/memory/vector_targets.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace stagesim::sim::decoding {
namespace {

constexpr unsigned half_bits = 32;

/// Each lane's bit within one half of a mask, and 0 for the lanes of the other half. Testing against such
/// tables vectorises on every instruction set, where a shift by lane does not.
template <unsigned half>
constexpr std::array<std::uint32_t, most_lanes> bits_in_half = [] {
    std::array<std::uint32_t, most_lanes> bits{};
    for (unsigned bit = 0; bit < half_bits; ++bit) {
        bits[half * half_bits + bit] = 1U << bit;
    }
    return bits;
}();

/// All ones if the lane is in the mask.
template <class T>
inline T spread(LaneMask mask, std::size_t lane) {
    if constexpr (sizeof(T) == sizeof(LaneMask)) {
        static constexpr auto bits = [] {
            std::array<LaneMask, most_lanes> table{};
            std::ranges::generate(table, [lane = 0U]() mutable { return lane_bit(lane++); });
            return table;
        }();
        return (mask & bits[lane]) != 0 ? ~T{0} : 0;
    } else {
        const std::uint32_t bit = (static_cast<std::uint32_t>(mask) & bits_in_half<0>[lane]) |
                                  (static_cast<std::uint32_t>(mask >> half_bits) & bits_in_half<1>[lane]);
        return bit != 0 ? ~T{0} : 0;
    }
}

template <class T>
inline void blend(T* __restrict result, const T* __restrict values, LaneMask active, unsigned lanes) {
    for (std::size_t lane = 0; lane < whole_chunks(lanes); ++lane) {
        const T is_new = spread<T>(active, lane);
        result[lane] = (values[lane] & is_new) | (result[lane] & ~is_new);
    }
}

inline LaneMask lanes_unequal_to(const std::uint32_t* values, std::uint32_t value, unsigned lanes) {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    for (std::size_t lane = 0; lane < whole_chunks(lanes); ++lane) {
        const std::uint32_t differs = values[lane] != value ? ~0U : 0U;
        low |= differs & bits_in_half<0>[lane];
        high |= differs & bits_in_half<1>[lane];
    }
    return LaneMask{high} << half_bits | low;
}

inline bool is_uniform(const std::uint64_t* values, LaneMask active, unsigned lanes) {
    const std::uint64_t first = values[first_lane(active)];
    std::uint64_t differences = 0;
    for (std::size_t lane = 0; lane < whole_chunks(lanes); ++lane) {
        differences |= (values[lane] ^ first) & spread<std::uint64_t>(active, lane);
    }
    return differences == 0;
}

/// A distance that is negative or past `last` sets the sign bit of one of two differences, which spares the
/// slow comparison of 64 bits.
inline bool are_within(const std::uint64_t* addresses, std::uint64_t offset, const std::uint64_t* starts,
                       std::uint64_t last, std::uint64_t low_bits, LaneMask active, unsigned lanes) {
    std::uint64_t signs = 0;
    std::uint64_t start_bits = 0;
    for (std::size_t lane = 0; lane < whole_chunks(lanes); ++lane) {
        const std::uint64_t distance = addresses[lane] + offset - starts[lane];
        const auto is_active = spread<std::uint64_t>(active, lane);
        signs |= (distance | (last - distance)) & is_active;
        start_bits |= starts[lane] & is_active;
    }
    return static_cast<std::int64_t>(signs) >= 0 && (start_bits & low_bits) == 0;
}

inline void increment(std::uint32_t* __restrict values, LaneMask active, unsigned lanes) {
    for (std::size_t lane = 0; lane < whole_chunks(lanes); ++lane) {
        values[lane] -= spread<std::uint32_t>(active, lane);
    }
}

template <class T>
inline void offset(T* __restrict result, const std::uint32_t* __restrict values, std::uint64_t base,
                   LaneMask active, unsigned lanes) {
    for (std::size_t lane = 0; lane < whole_chunks(lanes); ++lane) {
        const T is_new = spread<T>(active, lane);
        result[lane] = ((static_cast<T>(base) + values[lane]) & is_new) | (result[lane] & ~is_new);
    }
}

constexpr unsigned vector_lanes = 8;
using Words = std::uint32_t __attribute__((vector_size(vector_lanes * sizeof(std::uint32_t))));
using Addresses = std::uint64_t __attribute__((vector_size(sizeof(Words))));

/// Combines all words of the vector, and leaves the result in the first.
template <class Combine>
inline void fold(Words& words, Combine combine) {
    combine(words, __builtin_shufflevector(words, words, 4, 5, 6, 7, 0, 1, 2, 3));
    combine(words, __builtin_shufflevector(words, words, 2, 3, 0, 1, 6, 7, 4, 5));
    combine(words, __builtin_shufflevector(words, words, 1, 0, 3, 2, 5, 4, 7, 6));
}

OffsetSummary summarize_lane_by_lane(const std::uint64_t* offsets, LaneMask active) {
    OffsetSummary summary{.lowest = ~std::uint64_t{0}};
    for (const unsigned lane : EachLane(active)) {
        summary.lowest = std::min(summary.lowest, offsets[lane]);
        summary.highest = std::max(summary.highest, offsets[lane]);
        summary.bits |= offsets[lane];
    }
    return summary;
}

/// The vectoriser does badly on this. Few processors compare vectors of 64 bits quickly, so it works on the
/// offsets' low halves while the high ones are zero.
inline OffsetSummary locate_anywhere(std::uint64_t* offsets, const std::uint64_t* addresses,
                                     std::uint64_t base, std::uint32_t stride, LaneMask active,
                                     unsigned lanes) {
    // The order in which a single shuffle leaves the halves of eight addresses.
    constexpr Words lane_order{0, 1, 4, 5, 2, 3, 6, 7};
    const unsigned first = first_lane(active);
    const auto first_offset = static_cast<std::uint32_t>(addresses[first] - base);
    Words in_sequence = first_offset + (lane_order - first) * stride;
    Words lowest = ~Words{};
    Words highest{};
    Words low_bits{};
    Words high_bits{};
    Words out_of_sequence{};
    for (std::size_t lane = 0; lane < lanes; lane += vector_lanes) {
        std::array<Words, 2> halves;
        for (std::size_t part = 0; part < halves.size(); ++part) {
            Addresses some;
            std::memcpy(&some, addresses + lane + part * vector_lanes / 2, sizeof some);
            some -= base;
            std::memcpy(offsets + lane + part * vector_lanes / 2, &some, sizeof some);
            halves[part] = reinterpret_cast<Words>(some);
        }
        const Words own_bit = static_cast<std::uint32_t>(active >> lane) & 1U << lane_order;
        const auto is_off = reinterpret_cast<Words>(own_bit == 0);
        const Words low = __builtin_shufflevector(halves[0], halves[1], 0, 2, 8, 10, 4, 6, 12, 14) & ~is_off;
        high_bits |= __builtin_shufflevector(halves[0], halves[1], 1, 3, 9, 11, 5, 7, 13, 15) & ~is_off;
        low_bits |= low;
        const Words raised = low | is_off;
        lowest = raised < lowest ? raised : lowest;
        highest = low > highest ? low : highest;
        out_of_sequence |= (low ^ in_sequence) & ~is_off;
        in_sequence += vector_lanes * stride;
    }
    const auto or_together = [](Words& words, const Words& other) {
        words |= other;
    };
    fold(high_bits, or_together);
    if (high_bits[0] != 0) [[unlikely]] {
        return summarize_lane_by_lane(offsets, active);
    }
    fold(low_bits, or_together);
    fold(out_of_sequence, or_together);
    fold(lowest, [](Words& words, const Words& other) { words = other < words ? other : words; });
    fold(highest, [](Words& words, const Words& other) { words = other > words ? other : words; });
    const bool is_dense = out_of_sequence[0] == 0 && lowest[0] == first_offset && is_one_run(active);
    return {lowest[0], highest[0], low_bits[0], is_dense};
}

/// Every access comes through here. Most often all lanes have one address, or consecutive ones.
inline OffsetSummary locate(std::uint64_t* offsets, const std::uint64_t* addresses, std::uint64_t base,
                            std::uint32_t stride, LaneMask active, unsigned lanes) {
    const std::uint64_t first = addresses[0] - base;
    const std::uint64_t last = addresses[lanes - 1] - base;
    const std::uint64_t step = last == first ? 0 : stride;
    if (active == first_lanes(lanes) && last == first + (lanes - 1) * step && first <= last) {
        std::uint64_t differences = 0;
        std::uint64_t expected = first;
#pragma omp simd reduction(| : differences) linear(expected : step)
        for (std::size_t lane = 0; lane < whole_chunks(lanes); ++lane) {
            offsets[lane] = addresses[lane] - base;
            differences |= offsets[lane] ^ expected;
            expected += step;
        }
        if (differences == 0) {
            return {first, last, first | step, step != 0};
        }
    }
    return locate_anywhere(offsets, addresses, base, stride, active, lanes);
}

} // namespace

const LaneTools& lane_tools() {
    static const LaneTools tools{VectorTargets<blend<std::uint32_t>>::widest(),
                                 VectorTargets<blend<std::uint64_t>>::widest(),
                                 VectorTargets<lanes_unequal_to>::widest(),
                                 VectorTargets<is_uniform>::widest(),
                                 VectorTargets<increment>::widest(),
                                 VectorTargets<offset<std::uint32_t>>::widest(),
                                 VectorTargets<offset<std::uint64_t>>::widest(),
                                 VectorTargets<locate>::widest(),
                                 VectorTargets<are_within>::widest()};
    return tools;
}

} // namespace stagesim::sim::decoding
