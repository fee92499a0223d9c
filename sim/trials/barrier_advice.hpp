#pragma once

#include "sim/machine/launcher.hpp"

namespace stagesim::sim::trials {

/// Runs the launch, and if it is clean adds warnings for the barriers and fence flags that it can do without,
/// all of them together.
machine::Run run_with_barrier_advice(machine::Launcher& launcher);

} // namespace stagesim::sim::trials
