#pragma once

#include "tools/cli/study/measurement.hpp"

// A variant that leaves out work is fast. So only one whose output is the most common can be the best.
namespace stagesim::tools::study {

/// Whether the outputs are equal, or differ only as rounding could make them. Nothing if either has none.
std::optional<bool> outputs_agree(const Measurement& a, const Measurement& b);

/// For each measurement, a number that it shares with those whose outputs agree with it. One with an error
/// other than a budget has none, since its output means nothing.
std::vector<std::optional<std::size_t>> classify_outputs(std::span<const Measurement* const> measurements);

/// The class that is there more often than any other; nothing after a tie.
std::optional<std::size_t> most_common(std::span<const std::optional<std::size_t>> classes);

} // namespace stagesim::tools::study
