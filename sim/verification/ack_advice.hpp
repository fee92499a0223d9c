#pragma once

#include "sim/execution/launcher.hpp"

namespace stagesim::sim {

/// Adds a warning for each line whose `wait_ack` was executed, and that no read relied on.
void add_ack_advice(const Subject& subject, Run& run);

} // namespace stagesim::sim
