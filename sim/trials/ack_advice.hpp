#pragma once

#include "sim/trials/launcher.hpp"

namespace stagesim::sim::trials {

/// Adds a warning for each line whose `wait_ack` was executed, and that no read relied on.
void add_ack_advice(const checks::CheckedLaunch& launch, checks::Results& results);

} // namespace stagesim::sim::trials
