#pragma once

#include "sim/machine/instructions/instructions.hpp"

namespace stagesim::sim::machine {

/// The source or the destination of a copy, as the kernel gave it.
struct CopyEnd {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    /// What the address must be a multiple of.
    std::uint64_t alignment = 1;
    std::uint64_t count = 1;
    /// The distance between pieces, in units of `bytes`.
    std::uint64_t stride = 1;
};

/// A copy's instruction, and the lane whose registers hold its operands.
struct CopyCall {
    WorkGroup& group;
    const Wavefront& wavefront;
    const Decoded& operation;
    unsigned lane = 0;
    /// The lane's work-item, or actors::whole_group.
    Actor starter = 0;

    std::uint64_t operand(unsigned position) const {
        return wavefront.registers.get(operation.operands[position], lane);
    }

    /// Returns the part of the source or the destination that is valid, and emits events for the rest.
    Pieces valid_part(const CopyEnd& end, Use use) const;
};

// bulk_copies.cpp
void start_bulk_copy(const CopyCall& call);
void start_tensor_load(const CopyCall& call);
void start_tensor_store(const CopyCall& call);

} // namespace stagesim::sim::machine
