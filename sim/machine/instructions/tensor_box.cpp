#include "sim/machine/instructions/tensor_box.hpp"

#include "isa/program/matrix.hpp"

#include <algorithm>

namespace stagesim::sim::machine {
namespace {

/// The address of the tensor's row in which a row of the box lies; nothing if the tensor has no such row.
std::optional<std::uint64_t> row_address(const TensorBox& box, std::uint64_t row) {
    const isa::TensorMap& map = box.map;
    std::uint64_t address = map.address;
    for (unsigned dimension = 1; dimension < map.dimensions; ++dimension) {
        // A negative coordinate wraps around, and so counts as too large.
        const std::uint64_t coordinate =
            box.corner[dimension] + row % map.rows_along(dimension) * map.steps[dimension];
        if (coordinate >= map.sizes[dimension]) {
            return std::nullopt;
        }
        address += coordinate * map.strides[dimension];
        row /= map.rows_along(dimension);
    }
    return address;
}

/// Appends the run, cut into the pieces that the swizzle moves apart.
void add_swizzled(TensorBox::Run run, unsigned swizzle_bytes, std::vector<TensorBox::Run>& runs) {
    while (run.bytes != 0) {
        const std::uint64_t to_next_piece = isa::core_row_bytes - run.offset % isa::core_row_bytes;
        const std::uint64_t bytes = swizzle_bytes == 0 ? run.bytes : std::min(run.bytes, to_next_piece);
        runs.push_back({isa::swizzled(run.offset, swizzle_bytes), bytes, run.address});
        run.offset += bytes;
        run.bytes -= bytes;
        if (run.address) {
            *run.address += bytes;
        }
    }
}

} // namespace

std::vector<TensorBox::Run> TensorBox::runs(std::uint64_t tile_offset) const {
    const std::uint64_t element_bytes = isa::size_of(map.number);
    const std::uint64_t row_bytes = map.row_bytes();
    const auto bytes_before = [&](std::int64_t coordinate) {
        return std::clamp<std::int64_t>(coordinate - corner[0], 0, map.box[0]) * element_bytes;
    };
    // The part of each row that lies between the tensor's sides.
    const std::uint64_t begin = bytes_before(0);
    const std::uint64_t end = bytes_before(static_cast<std::int64_t>(map.sizes[0]));

    std::vector<Run> all;
    const std::uint64_t rows = map.box_bytes() / row_bytes;
    for (std::uint64_t row = 0; row < rows; ++row) {
        const std::uint64_t offset = tile_offset + row * row_bytes;
        std::optional<std::uint64_t> address = row_address(*this, row);
        if (address) {
            *address += corner[0] * element_bytes + begin;
        }
        add_swizzled({offset, begin, std::nullopt}, map.swizzle_bytes, all);
        add_swizzled({offset + begin, end - begin, address}, map.swizzle_bytes, all);
        add_swizzled({offset + end, row_bytes - end, std::nullopt}, map.swizzle_bytes, all);
    }
    return all;
}

} // namespace stagesim::sim::machine
