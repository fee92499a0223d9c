#pragma once

#include "sim/checks/checked_launch.hpp"

// Tiny work-groups would leave most lanes idle, so neighbours along x are first tried side by side, as one
// wider group whose members each have their own local arrays. Its barriers order local memory alone. A launch
// that is clean like this is clean as written; after any fault it is run again, a group at a time.
namespace stagesim::sim::trials {

/// Whether a race-free kernel could tell how its work-items are spread over wavefronts.
bool notices_wavefront_width(const checks::CheckedLaunch& launch);

/// How many work-groups can share a wavefront; 1 if the kernel could tell.
unsigned groups_per_pack(const checks::CheckedLaunch& launch);

} // namespace stagesim::sim::trials
