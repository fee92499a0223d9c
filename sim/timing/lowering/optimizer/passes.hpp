#pragma once

#include "sim/timing/lowering/options.hpp"
#include "sim/timing/lowering/vocabulary.hpp"

// What every optimising compiler does. Each pass takes and leaves single-assignment form, with the blocks in
// control-flow order.
namespace stagesim::sim::lowering {

/// Keeps a private array in registers if all its indices are constants.
void promote_private_arrays(Program& program, const LoweringOptions& options);

/// Keeps a small private array in registers although its indices vary, by a select for each element.
void index_small_arrays(Program& program, const LoweringOptions& options);

/// Makes one instruction of the shifts that rotate a word, or that join two halves.
void recognize_idioms(Program& program, const LoweringOptions& options);

/// Moves a loop's test from its top to its bottom, with a copy in front of the loop.
void rotate_loops(Program& program, const LoweringOptions& options);

/// Unrolls rotated loops as their pragmas ask, and those without one by the device's thresholds.
void unroll_loops(Program& program, const LoweringOptions& options);

/// Turns a division by a constant into shifts, or into a multiplication by the reciprocal.
void divide_by_constants(Program& program, const LoweringOptions& options);

/// Moves the constant part of each address into the access's offset, so that neighbours share a pointer.
void fold_addresses(Program& program, const LoweringOptions& options);

/// Removes loads of a value that a register holds already, and stores that are overwritten unread.
void forward_memory(Program& program, const LoweringOptions& options);

/// Moves loop-invariant computations in front of their loop.
void hoist_invariants(Program& program, const LoweringOptions& options);

/// Keeps the `c[i]` of a loop around `c[i] += x` in a register. The store stays if the loop may read it.
void promote_accumulators(Program& program, const LoweringOptions& options);

/// Replaces an address that grows with a loop's counter by a pointer that steps.
void reduce_strength(Program& program, const LoweringOptions& options);

// The next three should run before `split_vectors`, or they may move a part of a vector.

/// Merges the instructions that both arms of a branch begin or end with into one copy outside the branch.
void merge_branch_arms(Program& program, const LoweringOptions& options);

/// Replaces a branch around a little arithmetic by selects, and joins `a && b` into one test.
void select_short_branches(Program& program, const LoweringOptions& options);

/// Moves arithmetic and loads into the one arm of a branch that needs them.
void sink_into_branches(Program& program, const LoweringOptions& options);

/// Does what `select_short_branches` does, then replaces a branch around a few accesses by guards on them.
void guard_short_branches(Program& program, const LoweringOptions& options);

} // namespace stagesim::sim::lowering
