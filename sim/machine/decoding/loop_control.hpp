#pragma once

#include "sim/machine/decoding/code.hpp"

#include <span>

namespace stagesim::sim::decoding {

/// The lasting slots that decide every branch among a loop's operations; nothing if memory or other lanes
/// have a say too. A loop that comes back to the same values in these will never end, whatever else it
/// computes.
std::optional<std::vector<Slot>> controlling_slots(std::span<const Decoded> body,
                                                   std::uint32_t lasting_bytes);

} // namespace stagesim::sim::decoding
