#pragma once

#include "sim/machine/decoding/code.hpp"

#include <span>

namespace stagesim::sim::decoding {

/// The lasting slots that decide every branch in a loop's body; nothing if memory or other lanes also affect
/// a branch. If these slots return to earlier values, the loop never ends, whatever else it computes.
std::optional<std::vector<Slot>> controlling_slots(std::span<const Decoded> body,
                                                   std::uint32_t lasting_bytes);

/// The lasting slots on which a loop's branches and accesses depend, which leaves out a count of its tries.
/// If these and the memory stay the same, so does every pass. Nothing if the loop synchronises with other
/// lanes.
std::optional<std::vector<Slot>> effective_slots(std::span<const Decoded> body, std::uint32_t lasting_bytes);

/// Whether a lane that has made one whole pass of this loop can never leave it, since every pass tests each
/// way out and comes to the same result.
bool repeats_once_repeated(const Code& code, std::uint32_t loop);

} // namespace stagesim::sim::decoding
