#pragma once

#include "isa/program/instruction.hpp"

#include <array>
#include <string_view>
#include <utility>

namespace stagesim::sim::devices {

/// The kinds of arithmetic that a device file prices, under `[cost]`.
enum class CostClass : std::uint8_t {
    move,
    integer,
    logic,
    integer64,
    logic64,
    multiply,
    multiply_high,
    multiply64,
    multiply_high64,
    divide,
    divide64,
    floating,
    half,
    float_divide,
    square_root,
    double_floating,
    double_divide,
    double_routine,
    convert,
    integer_to_float,
    half_convert,
    special,
    fast_routine,
    short_routine,
    routine,
    long_routine,
    query,
};

inline constexpr auto cost_class_names = std::to_array<std::string_view>(
    {"move",         "integer",       "logic",          "integer64",       "logic64",
     "multiply",     "multiply_high", "multiply64",     "multiply_high64", "divide",
     "divide64",     "float",         "half",           "float_divide",    "square_root",
     "double",       "double_divide", "double_routine", "convert",         "integer_to_float",
     "half_convert", "special",       "fast_routine",   "short_routine",   "routine",
     "long_routine", "query"});
static_assert(cost_class_names.size() == static_cast<unsigned>(CostClass::query) + 1);

/// Where a device file does not price the first class of a pair, that costs as much as the second.
inline constexpr auto special_cases = std::to_array<std::pair<CostClass, CostClass>>({
    {CostClass::logic, CostClass::integer},
    {CostClass::logic64, CostClass::integer64},
    {CostClass::multiply_high, CostClass::multiply},
    {CostClass::multiply_high64, CostClass::multiply64},
    {CostClass::half, CostClass::floating},
    {CostClass::integer_to_float, CostClass::convert},
    {CostClass::half_convert, CostClass::convert},
});

/// The arithmetic units behind one scheduler.
enum class Pipe : std::uint8_t { main, integer, multiply, double_precision, special, tensor };

inline constexpr auto pipe_names =
    std::to_array<std::string_view>({"main", "integer", "multiply", "double", "special", "tensor"});

struct Cost {
    /// The pipe that executes the operation: one of pipe_names.
    std::string pipe = "main";
    /// Machine instructions that the operation takes.
    unsigned instructions = 1;
    /// Cycles for which those instructions occupy the pipe.
    double busy = 0;
    /// Cycles from the issue of the first instruction until the result can be used.
    unsigned latency = 1;

    bool operator==(const Cost&) const = default;
};

/// The class of an arithmetic instruction, a query or a marker. Issuing any other instruction costs as much
/// as an integer operation; the timing model adds what it waits for.
CostClass cost_class(const isa::Instruction& instruction);

/// The class of a 64-bit operation for which one 32-bit instruction is enough.
CostClass narrowed_class(const isa::Instruction& instruction);

} // namespace stagesim::sim::devices
