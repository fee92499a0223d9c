#pragma once

#include "sim/checks/subject.hpp"

// Tiny work-groups would leave most lanes idle, so neighbours along x are first tried side by side, as one
// wider group whose members each have their own local arrays. Its barriers order local memory alone. A launch
// that is clean like this is clean as written; after any fault it is run again, a group at a time.
namespace stagesim::sim::machine {

/// Whether a race-free kernel could tell how its work-items are spread over wavefronts.
bool notices_wavefront_width(const checks::Subject& subject);

/// How many work-groups can share a wavefront; 1 if the kernel could tell.
unsigned groups_per_pack(const checks::Subject& subject);

} // namespace stagesim::sim::machine
