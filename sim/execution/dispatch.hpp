#pragma once

#include "sim/execution/work_group.hpp"

namespace stagesim::sim {

/// Runs the attempt's work-groups, over several threads unless they communicate. The harvest is the same for
/// any number of threads. Tells whether all of them finished.
bool dispatch(Attempt& attempt, Harvest& harvest);

} // namespace stagesim::sim
