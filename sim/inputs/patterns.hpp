#pragma once

#include "isa/program/program.hpp"

#include <span>

// Each function fills whole elements of zeroed memory, and leaves padding and pointers zero.
namespace stagesim::sim::inputs {

/// Copies the first `element_bytes` of the memory over the rest.
void repeat_first(std::span<std::byte> memory, std::size_t element_bytes);

/// The scalars count up from `first` in memory order, wrapping in narrow integer types.
void fill_counting(std::span<std::byte> memory, const isa::ElementType& element, std::uint64_t first);

/// Floats lie in [0, 1). Integers lie below the number of elements, so that they can serve as indices.
/// The values depend on the seed alone, on every machine.
void fill_random(std::span<std::byte> memory, const isa::ElementType& element, std::string_view seed);

/// Each scalar is the one before plus `step`, in the arithmetic of its type. Both are given as bits.
void fill_steps(std::span<std::byte> memory, isa::Type type, std::uint64_t first, std::uint64_t step);

} // namespace stagesim::sim::inputs
