#pragma once

#include "sim/timing/lowering/analysis/register_pressure.hpp"

// How many registers a compiler gives a kernel, and what it does where they are too few. All counts are of a
// work-item's 32-bit registers, the reserved ones included.
namespace stagesim::sim::lowering {

/// The most registers that a `setmaxnreg` gives a work-item; 0 if there is none.
unsigned registers_set(const Program& program);

/// The most that the device, `__launch_bounds__` and `__maxnreg__` allow.
unsigned register_limit(const Program& program, const LoweringOptions& options);

/// What the scheduler may fill with early loads, in a kernel that needs so many in any order. It costs no
/// occupancy beyond what those need.
unsigned register_budget(unsigned needed, const Program& program, const LoweringOptions& options);

/// What a kernel takes whose scheduled code has so many live at once. Any more are spilled.
unsigned registers_taken(unsigned live, const Program& program, const LoweringOptions& options);

/// Moves loads and the computations that feed them down to their first use, in each block where that saves
/// registers which would cost occupancy.
void delay_definitions(Program& program, const Aliasing& aliasing, const LoweringOptions& options);

/// Moves variables to a new private array until `excess` fewer registers are live, and returns that array.
/// The program's registers must have been coalesced.
ArrayId spill_registers(Program& program, unsigned excess);

} // namespace stagesim::sim::lowering
