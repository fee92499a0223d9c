#pragma once

#include "isa/program/instruction.hpp"

#include <span>

namespace stagesim::isa {

/// The result of a pure instruction on these operand bits.
std::uint64_t evaluate(const Instruction& instruction, std::span<const std::uint64_t> operands);

/// What an atomic, a reduction or a scan makes of the value so far and a new one. Not for compare_exchange.
std::uint64_t combine(Operation operation, Type type, std::uint64_t so_far, std::uint64_t value);

/// The value that `combine` leaves others unchanged with: the first result of an exclusive scan.
std::uint64_t identity(Operation operation, Type type);

/// The value of a float of any width, exactly.
double float_value(Type type, std::uint64_t bits);
std::uint64_t float_bits(Type type, long double value, Rounding rounding = Rounding::standard);

} // namespace stagesim::isa
