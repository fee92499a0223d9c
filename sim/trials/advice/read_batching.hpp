#pragma once

#include "sim/timing/lowering/analysis/aliasing.hpp"

namespace stagesim::sim::advice {

/// Moves the block's loads, with what their addresses need, in front of earlier stores to other arrays.
/// Returns the location of the first load that passed a store.
std::optional<isa::LocationId> move_reads_up(isa::Block& block, const lowering::Aliasing& aliasing);

} // namespace stagesim::sim::advice
