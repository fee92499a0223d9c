#pragma once

#include "sim/timing/ledger.hpp"
#include "sim/timing/operation.hpp"

namespace stagesim::sim {

/// Fills the profile's rows, totals, lane use and copies from the ledger.
void summarize(const isa::Program& as_written, const isa::Program& lowered, const Ledger& ledger,
               Profile& profile);

} // namespace stagesim::sim
