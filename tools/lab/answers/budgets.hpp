#pragma once

#include "tools/lab/answers/trial.hpp"
#include "tools/lab/answers/trial_result.hpp"
#include "tools/lab/answers/verdict.hpp"

namespace stagesim::tools::answers {

/// Whether the budget is measured on this one of the lab's trials.
bool holds_for(const course::Budget& budget, const Trial& trial, const Trial& first);

/// Throws an Error if the budget names no count, or if its limits are no formulas over the trial's numbers.
void check_budget(const course::Budget& budget, const Trial& trial);

/// The results are one for each trial. Those of the starter are needed only if a limit is a multiple of its
/// count.
std::vector<Criterion> mark_budgets(const std::vector<course::Budget>& budgets, std::span<const Trial> trials,
                                    std::span<const TrialResult> results,
                                    std::span<const TrialResult> of_starter);

} // namespace stagesim::tools::answers
