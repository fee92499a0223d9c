#pragma once

#include <stagesim/options.hpp>
#include <stagesim/report.hpp>

namespace stagesim::sim::session {

bool has_budget(const Budgets& budgets);

/// Applies the user's options to the findings: adds errors for exceeded budgets, sets suppressed findings
/// aside, raises warnings to errors if asked, and puts errors first.
void apply_policy(Report& report, const Options& options);

void note_unused_suppressions(Report& report, const Options& options);

} // namespace stagesim::sim::session
