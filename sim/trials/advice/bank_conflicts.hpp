#pragma once

#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/trials/advice/idea.hpp"

#include <set>

namespace stagesim::sim::advice {

/// A local array whose accesses conflict on the banks.
struct Conflicts {
    ArrayId array = 0;
    std::uint64_t passes = 0;
    std::set<unsigned> lines;
    /// A change of the layout must keep the widest access whole and aligned.
    std::uint32_t alignment = 1;
    bool has_matrix_accesses = false;
};

/// The situation's program, in which the addresses of inline PTX are pointers again.
Program with_plain_addresses(const Situation& situation);

/// The arrays whose conflicts are worth advice, worst first.
std::vector<Conflicts> find_conflicts(const Situation& situation, const Program& program,
                                      const Aliasing& aliasing);

/// Whether the instruction's first operand is the address of a few bytes for each lane.
inline bool has_lane_addresses(const Instruction& instruction) {
    return is_access(instruction) || instruction.opcode == Opcode::copy_async;
}

/// Computes how far that address lies into its array.
Value offset_into(ArrayId array, const Instruction& instruction, Emitter& emitter);

} // namespace stagesim::sim::advice
