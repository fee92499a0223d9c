#pragma once

#include "isa/program/tensor_map.hpp"

#include <vector>

namespace stagesim::sim::machine {

/// The part of a tensor that one copy moves. It may reach past the tensor on any side.
struct TensorBox {
    /// Bytes that are consecutive both in the tensor and in local memory.
    struct Run {
        /// In the local array.
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;
        /// In global memory; empty outside the tensor.
        std::optional<std::uint64_t> address;
    };

    isa::TensorMap map;
    /// The coordinates of the first element.
    std::array<std::int64_t, isa::TensorMap::most_dimensions> corner{};

    /// All of the box, row by row, if it starts at this offset of a local array that lies where a card has
    /// it.
    std::vector<Run> runs(std::uint64_t tile_offset) const;
};

} // namespace stagesim::sim::machine
