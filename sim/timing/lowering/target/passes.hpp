#pragma once

#include "sim/timing/lowering/options.hpp"
#include "sim/timing/lowering/vocabulary.hpp"

// The passes that fit a program to one kind of hardware. Each takes and leaves single-assignment form, with
// the blocks in control-flow order.
namespace stagesim::sim::lowering {

/// For a device without a copy engine: the work-items share a work-group copy in a blocking loop, and the
/// wait for it is a barrier.
void group_copies_to_loops(Program& program, const LoweringOptions& options);

/// The same, but the loop starts asynchronous copies where their direction and size allow.
void group_copies_to_item_copies(Program& program, const LoweringOptions& options);

/// For a device without `cp.async`: a work-item's copy is a load and a store.
void item_copies_to_loads(Program& program, const LoweringOptions& options);

/// Makes each component of a vector an access of its own, with the alignment that it is known to have.
void split_vectors(Program& program, const LoweringOptions& options);

/// Turns a 32-bit division by a variable into a multiplication by its reciprocal, which equal divisors share.
void expand_divisions(Program& program, const LoweringOptions& options);

/// Puts a marker after each operation that branches to a slow path, so that nothing is scheduled across it.
void isolate_routines(Program& program, const LoweringOptions& options);

/// Raises the alignment of local and private accesses to what their addresses prove.
void prove_local_alignment(Program& program, const LoweringOptions& options);

/// Joins neighbouring accesses where the first is aligned for them all.
void merge_accesses(Program& program, const LoweringOptions& options);

/// Fuses multiplications with additions, and turns those by a power of two into shifts.
void select_instructions(Program& program, const LoweringOptions& options);

/// Starts slow instructions early, as far as aliasing and the registers allow.
void schedule(Program& program, const LoweringOptions& options);

/// Adds markers for the instructions with which nvcc keeps subnormal floats from the special-function unit.
void scale_subnormals(Program& program, const LoweringOptions& options);

/// Adds markers for the instructions with which nvcc combines a warp's atomic adds into one.
void aggregate_atomics(Program& program, const LoweringOptions& options);

/// Makes the code between `if (found) {` and its `break` run in each pass in which lanes take it, as it does
/// on a card. The machine would otherwise gather those lanes, and run it once.
void keep_exits_in_loops(Program& program, const LoweringOptions& options);

/// Adds markers for the instructions with which lanes that took different ways wait for each other.
void add_reconvergence(Program& program, const LoweringOptions& options);

/// Adds markers for the instructions with which nvcc prepares a kernel's arguments, arrays and copies.
void add_set_up(Program& program, const LoweringOptions& options);

/// Puts a `wait_ack` before each read and barrier that may follow an unacknowledged write.
void place_wait_acks(Program& program, const LoweringOptions& options);

/// Sorts each block into the clauses of AMD's VLIW devices, and marks where each starts.
void form_clauses(Program& program, const LoweringOptions& options);

} // namespace stagesim::sim::lowering
