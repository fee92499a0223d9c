#pragma once

#include "sim/timing/lowering/vocabulary.hpp"

namespace stagesim::sim::lowering {

/// Brings a program as written into the form that the passes expect.
void prepare(Program& program);

/// Restores single-assignment form after a pass that wrote registers freely, then propagates constants and
/// copies, shares equal expressions, and removes dead code and needless branches.
void simplify(Program& program);

/// Value numbering, which is a step of `simplify`. Returns whether the control-flow graph changed.
bool number_values(Program& program);

} // namespace stagesim::sim::lowering
