#pragma once

#include <stagesim/profile.hpp>

namespace stagesim::sim::timing {

/// The range for a profile that is otherwise complete, from the errors measured on kernels like it.
TimeRange time_range(const Profile& profile);

} // namespace stagesim::sim::timing
