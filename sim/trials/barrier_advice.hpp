#pragma once

#include "sim/trials/launcher.hpp"

namespace stagesim::sim::trials {

/// Runs the launch, and if it is clean adds warnings for the barriers and fence flags that it can do without,
/// all of them together.
checks::Results run_with_barrier_advice(Launcher& launcher, machine::Observer* observer);

} // namespace stagesim::sim::trials
