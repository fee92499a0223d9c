#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa::ptx {

/// nvcc writes `grid.sync()` as two barriers, between which one thread counts its block's arrival and polls.
/// Makes a `grid_barrier` of that, which is far quicker to check than a hand-over through atomics.
void recognize_grid_barriers(Program& program);

} // namespace stagesim::isa::ptx
