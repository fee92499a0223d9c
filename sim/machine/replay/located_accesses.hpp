#pragma once

#include "sim/machine/replay/replay.hpp"

namespace stagesim::sim::machine {

/// A load, a store or an atomic whose addresses only a replay knows. It is a mismatch if any lane leaves the
/// array, breaks a bound, is misaligned, or reads global memory that nothing wrote.
struct LocatedAccess {
    Wavefront* wavefront;
    const Decoded* operation;
    const LaneMask* lanes;
    isa::ArrayId array;
    /// What the listeners gave, if they want to hear of the access.
    std::uint32_t epoch;
    std::uint32_t is_told;
    /// For an atomic: see GlobalEffects::update_later.
    std::uint32_t is_put_off;

    bool perform(Replay& replay) const;
};

/// Whether something has written all the bytes, in a region whose flags lie at the same offsets as its data.
bool is_written(const Region& region, ByteRange bytes);
bool is_written(const Region& region, const Access& access);

} // namespace stagesim::sim::machine
