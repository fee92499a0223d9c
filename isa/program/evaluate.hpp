#pragma once

#include "isa/program/instruction.hpp"

#include <span>

namespace stagesim::isa {

/// The result of a pure instruction on these operand bits.
std::uint64_t evaluate(const Instruction& instruction, std::span<const std::uint64_t> operands);

/// Combines the value so far with a new one, as an atomic, a reduction or a scan does. Not for
/// compare_exchange.
std::uint64_t combine(Operation operation, Type type, std::uint64_t so_far, std::uint64_t value);

/// The identity element of `combine`, which is the first result of an exclusive scan.
std::uint64_t identity(Operation operation, Type type);

/// Converts a float of any width to a double, exactly.
double float_value(Type type, std::uint64_t bits);
std::uint64_t float_bits(Type type, long double value, Rounding rounding = Rounding::standard);

} // namespace stagesim::isa
