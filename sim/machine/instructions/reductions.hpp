#pragma once

#include "isa/program/instruction.hpp"

namespace stagesim::sim::machine {

/// Combines each number of `into` with the one at the same place of `from`, as `cp.reduce.async.bulk` does.
void reduce_numbers(isa::Operation operation, isa::NumberFormat format, std::span<std::byte> into,
                    const std::byte* from);

} // namespace stagesim::sim::machine
