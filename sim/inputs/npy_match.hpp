#pragma once

#include "sim/inputs/npy_header.hpp"

// Whether a NumPy array can stand for elements of a kernel's type without a change of meaning.
namespace stagesim::sim::inputs {

/// Throws an Error, which says how to save the array, unless its scalars line up with the element's.
void require_matching_layout(const NpyHeader& header, const isa::ElementType& element);

/// The bits of the same number in another type; nothing if that type cannot hold it exactly.
std::optional<std::uint64_t> same_number(std::uint64_t bits, const isa::Field& from, const isa::Field& to);

} // namespace stagesim::sim::inputs
