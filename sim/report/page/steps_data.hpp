#pragma once

#include "sim/report/json.hpp"
#include "sim/trials/history/steps/step_log.hpp"

namespace stagesim::sim::page {

/// The debugger's log, in the form that assets/step_log.js unpacks.
report::Json steps_json(const history::StepLog& log);

} // namespace stagesim::sim::page
