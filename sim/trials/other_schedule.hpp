#pragma once

#include "sim/trials/launcher.hpp"

namespace stagesim::sim::trials {

/// Where atomics, mbarriers or named barriers order things, the order depends on who came first, and luck can
/// hide a race. So a small launch without one is run again in other orders, and their races are added. The
/// memory is left as it was.
void add_races_of_other_schedule(const checks::CheckedLaunch& launch,
                                 const machine::ExecutionOptions& options, memory::Snapshot& inputs,
                                 checks::Results& results);

} // namespace stagesim::sim::trials
