#pragma once

#include "sim/checks/checked_launch.hpp"
#include "sim/verification/contents.hpp"

namespace stagesim::sim::verification {

/// The numbers that are most likely to lead a launch another way.
TellingValues telling_values(const checks::CheckedLaunch& launch, const Instance& instance);

} // namespace stagesim::sim::verification
