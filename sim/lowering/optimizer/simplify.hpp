#pragma once

#include "sim/lowering/analysis/instructions.hpp"

namespace stagesim::sim::lowering {

/// Brings a program as written into the form that the passes expect.
void prepare(Program& program);

/// Restores single-assignment form after a pass that wrote registers freely, then propagates constants and
/// copies, shares equal expressions, and removes dead code and needless branches.
void simplify(Program& program);

// The steps of `simplify`. Those that return a truth value tell whether the graph changed.
bool clean_control_flow(Program& program);
void make_single_assignment(Program& program);
bool number_values(Program& program);
void remove_dead_code(Program& program);

} // namespace stagesim::sim::lowering
