#pragma once

#include "sim/trials/history/steps/step_log.hpp"

#include <stagesim/finding.hpp>

namespace stagesim::sim::history {

/// Finds in the log those parties to a finding that belong to its work-group, in the order of the witness.
std::vector<StepMark> find_marks(const StepLog& log, const Finding& finding, const Position& group);

} // namespace stagesim::sim::history
