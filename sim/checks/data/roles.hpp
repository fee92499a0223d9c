#pragma once

#include "isa/program/instruction.hpp"

namespace stagesim::sim::checks {

/// What an instruction does with one of its operands.
enum class Role : std::uint8_t {
    /// It computes with it, or moves it. No finding depends on the value.
    value,
    address,
    divisor,
    /// It says how to synchronise or to copy, or with whom.
    control,
};

Role role_of(const isa::Instruction& instruction, std::size_t operand);

} // namespace stagesim::sim::checks
