#include "isa/program/tensor_map.hpp"

#include <fmt/format.h>

namespace stagesim::isa {
namespace {

constexpr unsigned tensor_alignment = 16;
constexpr std::uint64_t largest_tensor_size = std::uint64_t{1} << 32;
constexpr std::uint64_t largest_tensor_stride = std::uint64_t{1} << 40;
constexpr unsigned largest_box_side = 256;
constexpr unsigned largest_box_step = 8;
/// No block has more shared memory.
constexpr std::uint64_t largest_box_bytes = 232'448;

std::string why_dimension_is_invalid(const TensorMap& map, unsigned dimension) {
    if (map.sizes[dimension] == 0 || map.sizes[dimension] > largest_tensor_size) {
        return fmt::format("each size must be from 1 to 2^32, and one is {}", map.sizes[dimension]);
    }
    if (map.box[dimension] == 0 || map.box[dimension] > largest_box_side) {
        return fmt::format("each side of the box must be from 1 to {}", largest_box_side);
    }
    if (map.steps[dimension] == 0 || map.steps[dimension] > largest_box_step) {
        return fmt::format("each step through the box must be from 1 to {}", largest_box_step);
    }
    const std::uint64_t stride = dimension == 0 ? 0 : map.strides[dimension];
    if (stride % tensor_alignment != 0 || stride >= largest_tensor_stride) {
        return fmt::format("each stride must be a multiple of {} bytes below 2^40, and one is {}",
                           tensor_alignment, stride);
    }
    return {};
}

} // namespace

std::uint64_t TensorMap::box_bytes() const {
    std::uint64_t total = row_bytes();
    for (unsigned dimension = 1; dimension < dimensions; ++dimension) {
        total *= rows_along(dimension);
    }
    return total;
}

std::string why_invalid(const TensorMap& map) {
    if (map.signature != TensorMap::encoded || map.number > NumberFormat::f64 || size_of(map.number) == 0) {
        return "its bytes are no tensor map";
    }
    if (map.dimensions == 0 || map.dimensions > TensorMap::most_dimensions) {
        return fmt::format("it must have 1 to {} dimensions", TensorMap::most_dimensions);
    }
    if (map.address % tensor_alignment != 0) {
        return fmt::format("the tensor's address must be a multiple of {}", tensor_alignment);
    }
    for (unsigned dimension = 0; dimension < map.dimensions; ++dimension) {
        if (std::string problem = why_dimension_is_invalid(map, dimension); !problem.empty()) {
            return problem;
        }
    }
    if (map.row_bytes() % tensor_alignment != 0) {
        return fmt::format("a row of the box must be a multiple of {} bytes, and has {}", tensor_alignment,
                           map.row_bytes());
    }
    const unsigned span = map.swizzle_bytes;
    if (span != 0 && span != 32 && span != 64 && span != 128) {
        return "the swizzle must be 32, 64 or 128";
    }
    if (span != 0 && map.row_bytes() > span) {
        return fmt::format("a row of the box has {} bytes, which do not fit the swizzle's {}",
                           map.row_bytes(), span);
    }
    if (map.box_bytes() > largest_box_bytes) {
        return fmt::format("the box has {} bytes, which fit no shared memory", map.box_bytes());
    }
    return map.fills_with_nan != 0 && !is_float(map.number) ? "only floats can be filled with NaN" : "";
}

} // namespace stagesim::isa
