#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa {

/// The instruction's result, if it is pure and is the same in every launch. That takes constant operands, and
/// an address in the device's memory is a constant only relative to its array.
std::optional<Value> fold(const Program& program, const Instruction& instruction);

} // namespace stagesim::isa
