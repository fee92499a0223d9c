#pragma once

#include "isa/program/program.hpp"

// The clean-up passes that the front ends and the lowering share. None of them moves or removes an access, a
// barrier or a division that could fail, unless it says so.
namespace stagesim::isa::passes {

/// Removes what a front end added beyond the source: moves, casts, empty blocks and unused values. It also
/// infers the address space of each access.
void clean_up(Program& program);

/// Removes what only the checks of the source need, and a compiler would not keep: bounds, scopes,
/// declarations, and the places of local arrays that no instruction sees. Do this before any change that
/// moves accesses or reshapes arrays.
Program without_source_rules(Program program);

/// For the debugger: follows each access by a marker with its results, and each assignment to a register that
/// is a variable by one that shows it.
Program with_shown_values(Program program);

/// What a front end does last. It places the local arrays, and replaces the compound instructions by loads,
/// stores and arithmetic.
void finish(Program& program);

/// A matrix descriptor holds an address in local memory, and a swizzle depends on one. If the kernel has
/// either, this puts its local arrays where a card has them, so that the low bits of their addresses tell
/// them apart.
void place_local_arrays(Program& program);

/// Gives an undefined value at the start to each register that can be read before it is written, as one of
/// PTX can.
void define_all_registers(Program& program);

/// Computes as pointers the addresses that the program computes as integers, as PTX does. It relies on a
/// register being written before every read. Returns whether it found any.
bool recover_pointers(Program& program);

/// Replaces each grid barrier by what a card runs for it: a counter that one work-item of each group polls.
void expand_grid_barriers(Program& program);

/// Sets `space` on each access and copy whose pointer can lead to one space only.
void infer_spaces(Program& program);

/// Answers each `in_space` whose pointer can lead to one space only.
void fold_space_tests(Program& program);

/// Skips copies and casts that cancel, and puts constant offsets into the accesses. It relies on a register
/// with one writer being written before every read.
void simplify_casts(Program& program);

/// Whether to keep unused instructions that can fault. The checks need them; a vendor's compiler removes
/// them.
enum class UnusedFaults : std::uint8_t { kept, removed };

/// Removes instructions whose results nothing needs. Loads and integer divisions are the ones that can fault.
void remove_dead_code(Program& program, UnusedFaults faults);

/// Joins blocks that always run together, and numbers them in the order of the control flow. A block with
/// several predecessors stays even if it is empty: it is where their lanes meet again.
void tidy_blocks(Program& program);

/// Like `tidy_blocks`, but also bypasses empty blocks as a compiler would. Returns whether the graph changed.
bool clean_control_flow(Program& program);

/// Gives each simple loop an entry block that leads nowhere else.
void add_preheaders(Program& program);

/// Brings the program into single-assignment form, in which the machine can still run it. A register then has
/// one writer, which dominates its readers. The exception is a merge register, which stands for a phi: every
/// predecessor of a block moves a value into it last, and the block moves it out first. No other moves exist.
/// The results of a guarded instruction are unspecified in the lanes that skip it.
void make_single_assignment(Program& program);

/// Gives the two sides of a move one register wherever that is safe, and numbers the registers in order.
void coalesce_registers(Program& program);

} // namespace stagesim::isa::passes
