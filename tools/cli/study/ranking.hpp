#pragma once

#include "tools/cli/study/sweep.hpp"

#include <set>

namespace stagesim::tools::study {

/// Which points of a sweep can be trusted, and which of those is the fastest.
struct Ranking {
    /// The points without errors whose output is not the most common one for their inputs.
    std::set<std::uint64_t> outvoted;
    /// The first of the fastest clean points that are not outvoted.
    std::optional<std::uint64_t> best;
    /// The other such points that the model cannot tell from the best.
    std::set<std::uint64_t> tied;
};

/// With `accepts_any_output` there is no vote.
Ranking rank(const SweepResults& results, bool accepts_any_output);

} // namespace stagesim::tools::study
