#pragma once

#include "sim/timing/lowering/analysis/aliasing.hpp"

namespace stagesim::sim::lowering {

/// How many 32-bit registers are live at each place, taking a value to be live from its writer to its last
/// reader in the listing, and throughout a loop that reads it without writing it.
struct RegisterPressure {
    RegisterPressure(const Program& program, const Aliasing& aliasing);

    /// By block: the position of its first instruction in the listing.
    std::vector<std::uint32_t> block_start;
    /// By position.
    std::vector<int> live_after;
    int peak = 0;

    // By register:
    std::vector<int> words;
    /// The position after which it is dead.
    std::vector<std::uint32_t> end;
};

} // namespace stagesim::sim::lowering
