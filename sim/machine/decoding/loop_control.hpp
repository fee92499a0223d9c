#pragma once

#include "sim/machine/decoding/code.hpp"

#include <span>

namespace stagesim::sim::decoding {

/// The lasting slots that decide every branch in a loop's body; nothing if memory or other lanes also affect
/// a branch. If these slots return to earlier values, the loop never ends, whatever else it computes.
std::optional<std::vector<Slot>> controlling_slots(std::span<const Decoded> body,
                                                   std::uint32_t lasting_bytes);

} // namespace stagesim::sim::decoding
