#pragma once

#include "tools/cli/study/ranking.hpp"

namespace stagesim::tools::study {

std::string sweep_table(const SweepResults& results, const Ranking& ranking, bool uses_colour);
std::string sweep_csv(const SweepResults& results, const Ranking& ranking);
/// SVG: a bar for each point.
std::string sweep_plot(const SweepResults& results, const Ranking& ranking);

/// One line: the time and the main cause, or why the point failed.
std::string outcome_text(const Measurement& measurement);

} // namespace stagesim::tools::study
