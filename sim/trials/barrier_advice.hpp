#pragma once

#include "sim/trials/launcher.hpp"

namespace stagesim::sim::trials {

/// Runs the launch. If it is clean, adds warnings for barriers and fence flags that can all be removed
/// together.
checks::Results run_with_barrier_advice(Launcher& launcher, machine::Observer* observer);

} // namespace stagesim::sim::trials
