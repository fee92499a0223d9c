#pragma once

#include "sim/machine/launcher.hpp"

namespace stagesim::sim::trials {

/// Adds a warning for each line whose `wait_ack` was executed, and that no read relied on.
void add_ack_advice(const checks::Subject& subject, machine::Run& run);

} // namespace stagesim::sim::trials
