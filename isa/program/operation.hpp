#pragma once

#include "isa/program/opcode.hpp"

#include <optional>

namespace stagesim::isa {

/// What an atomic, a reduction or a scan does with two values.
enum class Operation : std::uint8_t {
    add,
    subtract,
    multiply,
    minimum_signed,
    minimum_unsigned,
    maximum_signed,
    maximum_unsigned,
    bit_and,
    bit_or,
    bit_xor,
    float_add,
    float_multiply,
    float_minimum,
    float_maximum,
    /// CUDA's atomicInc and atomicDec, which wrap at the operand.
    increment_wrap,
    decrement_wrap,
    exchange,
    compare_exchange,
    load,
    store,
};

struct OperationInfo {
    std::string_view name;
    /// The arithmetic that it does, if one opcode does the same.
    std::optional<Opcode> opcode;
    /// Atomics of this kind leave the same final value in any order.
    bool commutes = false;
    /// It computes nothing: it loads, stores or swaps a value.
    bool only_moves = false;
};

inline constexpr auto operation_table = std::to_array<OperationInfo>({
    {.name = "add", .opcode = Opcode::add, .commutes = true},
    {.name = "sub", .opcode = Opcode::subtract, .commutes = true},
    {.name = "mul", .opcode = Opcode::multiply, .commutes = true},
    {.name = "min.s", .opcode = Opcode::minimum_signed, .commutes = true},
    {.name = "min.u", .opcode = Opcode::minimum_unsigned, .commutes = true},
    {.name = "max.s", .opcode = Opcode::maximum_signed, .commutes = true},
    {.name = "max.u", .opcode = Opcode::maximum_unsigned, .commutes = true},
    {.name = "and", .opcode = Opcode::bit_and, .commutes = true},
    {.name = "or", .opcode = Opcode::bit_or, .commutes = true},
    {.name = "xor", .opcode = Opcode::bit_xor, .commutes = true},
    {.name = "fadd", .opcode = Opcode::float_add},
    {.name = "fmul", .opcode = Opcode::float_multiply},
    {.name = "fmin", .opcode = Opcode::float_minimum},
    {.name = "fmax", .opcode = Opcode::float_maximum},
    {.name = "inc"},
    {.name = "dec"},
    {.name = "exchange", .only_moves = true},
    {.name = "compare_exchange", .only_moves = true},
    {.name = "load", .only_moves = true},
    {.name = "store", .only_moves = true},
});
static_assert(operation_table.size() == static_cast<unsigned>(Operation::store) + 1);

constexpr const OperationInfo& info(Operation operation) {
    return operation_table[static_cast<unsigned>(operation)];
}

constexpr std::string_view name_of(Operation operation) {
    return info(operation).name;
}

} // namespace stagesim::isa
