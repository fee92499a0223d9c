#pragma once

#include "sim/machine/work_group.hpp"

namespace stagesim::sim::machine {

/// Runs the attempt's work-groups, over several threads unless they communicate. The harvest is the same for
/// any number of threads. Tells whether all of them finished.
bool dispatch(Attempt& attempt, Harvest& harvest);

} // namespace stagesim::sim::machine
