#pragma once

#include "sim/execution/launcher.hpp"

namespace stagesim::sim {

/// Runs the launch, and if it is clean adds warnings for the barriers and fence flags that it can do without,
/// all of them together.
Run run_with_barrier_advice(Launcher& launcher);

} // namespace stagesim::sim
