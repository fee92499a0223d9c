#pragma once

#include "isa/program/number_format.hpp"

#include <string>

namespace stagesim::isa {

/// What stagesim keeps in the opaque bytes of a `CUtensorMap`. Every list starts with the innermost
/// dimension.
struct TensorMap {
    static constexpr unsigned bytes = 128;
    static constexpr unsigned alignment = 64;
    static constexpr unsigned most_dimensions = 5;
    /// Tells a map from bytes that were never encoded as one.
    static constexpr std::uint64_t encoded = 0x70616d726f736e74;

    std::uint64_t signature = encoded;
    std::uint64_t address = 0;
    std::array<std::uint64_t, most_dimensions> sizes{1, 1, 1, 1, 1};
    /// In bytes. The innermost one is unused.
    std::array<std::uint64_t, most_dimensions> strides{};
    std::array<std::uint16_t, most_dimensions> box{1, 1, 1, 1, 1};
    /// A copy takes every n-th element of the box. The innermost one is unused.
    std::array<std::uint8_t, most_dimensions> steps{1, 1, 1, 1, 1};
    std::uint8_t dimensions = 0;
    NumberFormat number = NumberFormat::u8;
    /// 32, 64 or 128, or 0 without a swizzle.
    std::uint8_t swizzle_bytes = 0;
    /// If this is not 0, a load fills what lies outside the tensor with NaN instead of zeros.
    std::uint8_t fills_with_nan = 0;

    std::uint64_t row_bytes() const { return std::uint64_t{box[0]} * size_of(number); }
    /// How many rows a copy moves along an outer dimension.
    unsigned rows_along(unsigned dimension) const {
        return (box[dimension] + steps[dimension] - 1) / steps[dimension];
    }
    /// What a copy takes in local memory, and counts on its mbarrier.
    std::uint64_t box_bytes() const;
};
static_assert(sizeof(TensorMap) <= TensorMap::bytes);

/// The first rule of `cuTensorMapEncodeTiled` that the map breaks; empty if it breaks none.
std::string why_invalid(const TensorMap& map);

/// The driver accepts a swizzled row that is shorter than its span, but the manual does not say where it
/// goes.
inline bool has_short_swizzled_rows(const TensorMap& map) {
    return map.row_bytes() < map.swizzle_bytes;
}

} // namespace stagesim::isa
