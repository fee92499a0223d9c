#pragma once

#include "sim/verification/edges.hpp"
#include "sim/verification/trials.hpp"

namespace stagesim::sim::verification {

/// Looks for a trial with smaller values, plainer contents and the usual schedule that fails too.
Trial shrink(Trial failing, const Question& question, const Edges& edges, Trials& trials);

} // namespace stagesim::sim::verification
