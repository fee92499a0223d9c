#pragma once

#include "isa/program/program.hpp"

namespace stagesim::sim::decoding {

/// Whether all lanes that take part must execute this very instruction, in the same pass of each loop. That
/// holds for PTX's aligned barriers and tensor cores, and for OpenCL's sub-group functions.
inline bool is_aligned(const isa::Instruction& instruction, isa::Rules rules) {
    const bool is_barrier_or_sum = instruction.opcode == isa::Opcode::wavefront_barrier ||
                                   (isa::family_of(instruction.opcode) == isa::Family::lane_function &&
                                    isa::has_trait(instruction.opcode, isa::Trait::combines));
    return instruction.attributes.is_aligned || isa::family_of(instruction.opcode) == isa::Family::matrix ||
           (rules == isa::Rules::opencl && is_barrier_or_sum);
}

} // namespace stagesim::sim::decoding
