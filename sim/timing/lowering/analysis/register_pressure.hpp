#pragma once

#include "sim/timing/lowering/analysis/aliasing.hpp"

namespace stagesim::sim::lowering {

/// How many 32-bit registers are live at each place, taking a value to be live from its writer to its last
/// reader in the listing, and throughout a loop that reads it without writing it.
struct RegisterPressure {
    RegisterPressure(const Program& program, const Aliasing& aliasing, const LoweringOptions& options);

    /// For each block, the position of its first instruction in the listing.
    std::vector<std::uint32_t> block_start;
    /// The number of registers live after each instruction, indexed by position in the listing.
    std::vector<int> live_after;
    int peak = 0;

    // For each of the program's registers, its size in 32-bit words.
    std::vector<int> words;
    /// For each of the program's registers, the position after which it is dead.
    std::vector<std::uint32_t> end;
};

} // namespace stagesim::sim::lowering
