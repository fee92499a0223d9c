#pragma once

#include "sim/checks/checked_launch.hpp"
#include "sim/inputs/left_out.hpp"

#include <span>

namespace stagesim::sim::left_out {

/// Some of the buffers that were left out, a bit for each position in their list. Those past 63 share a bit.
using BufferSet = std::uint64_t;

constexpr BufferSet only(std::size_t position) {
    return BufferSet{1} << std::min<std::size_t>(position, std::numeric_limits<BufferSet>::digits - 1);
}

/// The buffers whose made-up contents may bear on a value.
struct Sources {
    /// The value is computed from their contents.
    BufferSet data = 0;
    /// Their contents choose among its assignments, end its loop, or bound the index that it comes from.
    BufferSet control = 0;

    BufferSet any() const { return data | control; }
    Sources& operator|=(const Sources& other) {
        data |= other.data;
        control |= other.control;
        return *this;
    }
    bool operator==(const Sources&) const = default;
};

/// What made-up contents can decide in a launch. It is worked out from the program, without regard to the
/// order of its instructions, so it may overstate and does not understate.
struct Influence {
    Influence(const checks::CheckedLaunch& launch, std::span<const inputs::LeftOut> buffers);

    /// By instruction, the sources of what can go wrong there: of its address, of its divisor, of the exits
    /// of the loop that it branches in, or of the test before its trap.
    std::vector<Sources> of_instruction;
    /// By position in the AddressSpace, the sources of the addresses at which the array is written.
    std::vector<Sources> of_writes;

    /// By instruction, the positions of the arrays that an access or a copy may touch.
    std::vector<std::vector<isa::ArrayId>> targets;
    /// By buffer, the values that the kernel tests its contents for, ascending.
    std::vector<std::vector<double>> tested_values;

    /// The buffers that can change which instructions run, or on which addresses. Other contents of the rest
    /// would give the same findings.
    BufferSet steering = 0;
    BufferSet indices = 0;
    BufferSet loop_counts = 0;
    /// Those that only atomics read, as counters and locks are. A host nearly always clears them.
    BufferSet counters = 0;
};

} // namespace stagesim::sim::left_out
