#pragma once

#include "sim/checks/fault.hpp"
#include "sim/checks/races/history.hpp"

namespace stagesim::sim::checks {

/// Stands for loop counts that are unknown or too large to pack.
inline constexpr PackedPasses unknown_passes{~0U, ~0U};

struct WavefrontPasses {
    PackedPasses packed{};
    /// The lanes for which these counts are right.
    LaneMask lanes = 0;

    PackedPasses of(unsigned lane) const { return has_lane(lanes, lane) ? packed : unknown_passes; }
};

/// Packs the wavefront's iteration counts for the loops around the instruction that it is executing.
WavefrontPasses pack_passes(const Code& code, const Wavefront& wavefront, std::uint32_t instruction);
LoopPasses unpack_passes(const Code& code, PackedPasses packed, std::uint32_t instruction);

} // namespace stagesim::sim::checks
