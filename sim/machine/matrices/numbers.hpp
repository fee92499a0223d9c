#pragma once

#include "isa/program/number_format.hpp"

#include <span>

namespace stagesim::sim::machine {

/// Converts packed numbers of at most 32 bits to floats, exactly, until `values` is full.
void decode_numbers(isa::NumberFormat format, const std::byte* bytes, std::span<float> values);

} // namespace stagesim::sim::machine
