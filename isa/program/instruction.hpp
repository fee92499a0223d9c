#pragma once

#include "isa/program/address.hpp"
#include "isa/program/opcode.hpp"
#include "isa/program/type.hpp"

#include <bit>
#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace stagesim::isa {

using RegisterId = std::uint32_t;
using LocationId = std::uint32_t;

/// An operand or a result. Registers are variables: any number of instructions may write one.
struct Value {
    enum class Kind : std::uint8_t { immediate, in_register, parameter };

    Kind kind = Kind::immediate;
    Type type = Type::i32;
    /// The zero-extended constant, the register's number, or the number of a scalar parameter.
    std::uint64_t bits = 0;

    static constexpr Value immediate(Type type, std::uint64_t bits) {
        return {Kind::immediate, type, bits & value_mask(type)};
    }
    static constexpr Value predicate(bool value) { return immediate(Type::predicate, value ? 1 : 0); }
    static constexpr Value i32(std::int64_t value) { return immediate(Type::i32, value); }
    static constexpr Value i64(std::int64_t value) { return immediate(Type::i64, value); }
    static constexpr Value f32(float value) {
        return immediate(Type::f32, std::bit_cast<std::uint32_t>(value));
    }
    static constexpr Value f64(double value) {
        return immediate(Type::f64, std::bit_cast<std::uint64_t>(value));
    }
    static constexpr Value address(ArrayId array, std::int64_t offset = 0) {
        return immediate(Type::pointer, base_address(array) + offset);
    }

    constexpr bool is_register() const { return kind == Kind::in_register; }
    constexpr bool is_immediate() const { return kind == Kind::immediate; }
    constexpr RegisterId id() const { return static_cast<RegisterId>(bits); }
    auto operator<=>(const Value&) const = default;
};

/// The bits of a barrier's or a fence's operand, with OpenCL's values.
inline constexpr std::uint32_t local_fence = 1;
inline constexpr std::uint32_t global_fence = 2;
inline constexpr std::uint32_t all_fences = local_fence | global_fence;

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

/// Sequential consistency is recorded as acquire_release: both make the same happens-before edges.
enum class Order : std::uint8_t { relaxed, acquire, release, acquire_release };
enum class Scope : std::uint8_t { work_item, wavefront, work_group, device };
/// `standard` is toward zero for a conversion to an integer, and to nearest even otherwise.
enum class Rounding : std::uint8_t { standard, nearest_even, toward_zero, up, down };

/// What an opcode needs beside its operands; opcodes.def says which fields each one reads.
struct Attributes {
    /// Where an access goes, or a copy's destination. Checking trusts the pointer, not this.
    Space space = Space::generic;
    /// What the address must be a multiple of.
    std::uint32_t alignment = 1;
    std::int64_t offset = 0;
    std::uint32_t element_bytes = 0;
    std::uint8_t dimension = 0;
    Operation operation = Operation::add;
    Order order = Order::relaxed;
    Scope scope = Scope::device;
    Rounding rounding = Rounding::standard;
    bool is_volatile = false;
    /// The access skips the first-level cache, as `cp.async.cg` and `__ldcg` do.
    bool bypasses_l1 = false;
    /// The source asked for the fast form of a function, as `native_sin` and `__expf` do. Only the cost
    /// differs.
    bool is_approximate = false;
    std::string text;

    auto operator<=>(const Attributes&) const = default;
};

struct Instruction {
    Opcode opcode = Opcode::marker;
    std::vector<Value> results;
    std::vector<Value> operands;
    Attributes attributes;
    LocationId location = 0;
    /// Lanes where this predicate is false skip the instruction. Not for barriers, cross-lane or control
    /// opcodes.
    std::optional<Value> guard;

    bool operator==(const Instruction&) const = default;
};

std::string_view name_of(Operation operation);

/// The type of each value that a load, store or atomic moves.
Type component_type(const Instruction& access);
unsigned component_count(const Instruction& access);

/// The bytes that one lane's load, store or atomic touches.
inline unsigned access_bytes(const Instruction& access) {
    return component_count(access) * size_of(component_type(access));
}

constexpr bool acquires(Order order) {
    return order == Order::acquire || order == Order::acquire_release;
}

constexpr bool releases(Order order) {
    return order == Order::release || order == Order::acquire_release;
}

} // namespace stagesim::isa
