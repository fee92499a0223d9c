#pragma once

#include "sim/timing/lowering/lower.hpp"
#include "sim/timing/trace/ledger.hpp"
#include "sim/timing/trace/operation.hpp"

namespace stagesim::sim::timing {

/// Fills the profile's rows, totals, lane use, copies and acks from the ledger.
void summarize(const isa::Program& as_written, const isa::Program& lowered, const devices::Device& device,
               const trace::Ledger& ledger, Profile& profile);

/// The private arrays that the lowered program still accesses, and its spills.
std::vector<PrivateMemory> private_memory_of(const lowering::Lowered& lowered);

} // namespace stagesim::sim::timing
