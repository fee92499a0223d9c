#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa {

/// The instruction's result, if it is pure and the same in every launch. The operands must be constants; a
/// global or constant address counts as one only relative to its own array.
std::optional<Value> fold(const Program& program, const Instruction& instruction);

} // namespace stagesim::isa
