#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

// The meanings of the opcodes that take a word apart.
namespace stagesim::isa::semantics {

inline constexpr unsigned word_bits = 32;
inline constexpr unsigned byte_bits = 8;
inline constexpr unsigned word_bytes = 4;

/// The part of a word at this index, counted from its low end.
template <class Part>
constexpr Part part_of(std::uint32_t word, unsigned index) {
    return static_cast<Part>(word >> (index * sizeof(Part) * byte_bits));
}

constexpr std::uint64_t joined_words(std::uint32_t low, std::uint32_t high) {
    return std::uint64_t{high} << word_bits | low;
}

/// The high word after both are shifted as one, by the count modulo 32.
constexpr std::uint32_t funnel_shifted_left(std::uint32_t low, std::uint32_t high, std::uint32_t count) {
    return joined_words(low, high) << count % word_bits >> word_bits;
}

/// The low word after both are shifted as one, by the count modulo 32.
constexpr std::uint32_t funnel_shifted_right(std::uint32_t low, std::uint32_t high, std::uint32_t count) {
    return joined_words(low, high) >> count % word_bits;
}

/// Each four bits of the selector choose one of eight bytes. Their top bit asks for that byte's sign instead.
constexpr std::uint32_t permuted_bytes(std::uint32_t low, std::uint32_t high, std::uint32_t selector) {
    constexpr unsigned choice_bits = 4;
    constexpr unsigned wants_sign = 8;
    std::uint32_t permuted = 0;
    for (unsigned index = 0; index < word_bytes; ++index) {
        const unsigned choice = selector >> (index * choice_bits);
        const auto chosen =
            part_of<std::int8_t>((choice & word_bytes) == 0 ? low : high, choice % word_bytes);
        const auto byte =
            static_cast<std::uint8_t>((choice & wants_sign) == 0 ? chosen : chosen >> (byte_bits - 1));
        permuted |= std::uint32_t{byte} << (index * byte_bits);
    }
    return permuted;
}

/// Adds the products of all parts of `left` with as many low parts of `right`.
template <class Left, class Right>
constexpr std::uint32_t dot_product(std::uint32_t left, std::uint32_t right, std::uint32_t sum) {
    for (unsigned index = 0; index < word_bytes / sizeof(Left); ++index) {
        sum += part_of<Left>(left, index) * part_of<Right>(right, index);
    }
    return sum;
}

template <class Part>
constexpr std::uint32_t distance_of(Part one, Part other) {
    const std::uint32_t difference = static_cast<std::uint32_t>(one) - static_cast<std::uint32_t>(other);
    return one < other ? 0 - difference : difference;
}

/// Adds the absolute differences of all parts.
template <class Part>
constexpr std::uint32_t sum_of_distances(std::uint32_t left, std::uint32_t right, std::uint32_t sum) {
    for (unsigned index = 0; index < word_bytes / sizeof(Part); ++index) {
        sum += distance_of(part_of<Part>(left, index), part_of<Part>(right, index));
    }
    return sum;
}

constexpr std::uint32_t distances_of_bytes(std::uint32_t left, std::uint32_t right) {
    std::uint32_t distances = 0;
    for (unsigned index = 0; index < word_bytes; ++index) {
        distances |= distance_of(part_of<std::uint8_t>(left, index), part_of<std::uint8_t>(right, index))
                     << (index * byte_bits);
    }
    return distances;
}

/// A bfloat16 is a float without this many of its low bits.
inline constexpr unsigned bits_dropped_by_bfloat = 16;

inline float bfloat_value(std::uint32_t bits) {
    return std::bit_cast<float>(bits << bits_dropped_by_bfloat);
}

/// Rounds the bits of a float to nearest, with ties to even.
inline std::uint32_t rounded_to_bfloat(std::uint32_t bits) {
    constexpr std::uint32_t not_a_number = 0x7fff;
    constexpr std::uint32_t below_half = (1U << (bits_dropped_by_bfloat - 1)) - 1;
    const std::uint32_t last_kept_bit = bits >> bits_dropped_by_bfloat & 1U;
    return std::isnan(std::bit_cast<float>(bits))
               ? not_a_number
               : (bits + below_half + last_kept_bit) >> bits_dropped_by_bfloat;
}

/// Rounds once. A sum that became a tie only by its rounding to a float is moved toward the exact one.
inline std::uint32_t bfloat_multiply_add(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    constexpr std::uint16_t tie = 1U << (bits_dropped_by_bfloat - 1);
    const float sum = std::fma(bfloat_value(a), bfloat_value(b), bfloat_value(c));
    const float lost = std::fma(bfloat_value(a), bfloat_value(b), -sum) + bfloat_value(c);
    auto bits = std::bit_cast<std::uint32_t>(sum);
    if (static_cast<std::uint16_t>(bits) == tie && lost != 0) {
        bits += (lost < 0) == (sum < 0) ? 1 : -1;
    }
    return rounded_to_bfloat(bits);
}

/// As for floats, a NaN loses against any number.
inline bool replaces_minimum(std::uint32_t so_far, std::uint32_t other) {
    return bfloat_value(other) < bfloat_value(so_far) || std::isnan(bfloat_value(so_far));
}

inline bool replaces_maximum(std::uint32_t so_far, std::uint32_t other) {
    return bfloat_value(other) > bfloat_value(so_far) || std::isnan(bfloat_value(so_far));
}

} // namespace stagesim::isa::semantics
