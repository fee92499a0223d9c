#pragma once

#include "sim/timing/launch_runner.hpp"

namespace stagesim::sim::timing {

/// Chooses between timing the whole launch and a sample of it, and does so.
Timing time_launch(const LaunchRunner& runner);

} // namespace stagesim::sim::timing
