#pragma once

#include "tools/lab/answers/trial.hpp"

#include <stagesim/report.hpp>

namespace stagesim::tools::answers {

/// Throws an Error if `verify` cannot take the rubric's launch and buffers.
void require_verifiable(const course::Rubric& rubric, const course::Case& range);

/// Runs `verify` over the ranges of the case that `sample` is taken from. `numbers` has the others.
Report verify_hidden_range(const course::Rubric& rubric, const Kernel& kernel, const Trial& sample,
                           course::Numbers numbers);

} // namespace stagesim::tools::answers
