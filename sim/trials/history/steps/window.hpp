#pragma once

#include "sim/trials/history/steps/step_log.hpp"

namespace stagesim::sim::history {

/// Cuts a log down to what a page can hold: the stretch around its marks, or else its beginning.
void keep_window(StepLog& log);

} // namespace stagesim::sim::history
