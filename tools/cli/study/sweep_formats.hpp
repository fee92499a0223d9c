#pragma once

#include "tools/cli/study/sweep.hpp"

namespace stagesim::tools::study {

std::string sweep_table(const SweepResults& results, bool uses_colour);
std::string sweep_csv(const SweepResults& results);
/// SVG: a bar for each point.
std::string sweep_plot(const SweepResults& results);

/// One line: the time and the main cause, or why the point failed.
std::string outcome_text(const Measurement& measurement);

} // namespace stagesim::tools::study
