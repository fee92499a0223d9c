#pragma once

#include "sim/timing/lowering/lower.hpp"
#include "sim/timing/lowering/vocabulary.hpp"

namespace stagesim::sim::lowering {

/// How each instruction of a finished program is issued, by position in isa::flatten.
std::vector<Issue> classify_issue(const Program& program, const LoweringOptions& options);

} // namespace stagesim::sim::lowering
