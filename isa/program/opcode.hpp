#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stagesim::isa {

enum class Opcode : std::uint8_t {
#define ARITHMETIC(name, ...) name,
#define OPCODE(name, ...) name,
#include "isa/program/opcodes.def"
};

/// The kind of hardware that an opcode needs. A device file prices these.
enum class Unit : std::uint8_t {
    move,
    integer,
    multiply,
    divide,
    floating,
    convert,
    special,
    /// A library function: many instructions on any device.
    routine,
    query,
    memory,
    fence,
    barrier,
    copy,
    mbarrier,
    cross_lane,
    host,
    none,
    control,
};

/// How an arithmetic opcode reads the bits of its operands.
enum class Domain : std::uint8_t { any, unsigned_integer, signed_integer, floating, library };

struct OpcodeInfo {
    std::string_view name;
    std::string_view mnemonic;
    std::string_view signature;
    Unit unit;
    Domain domain;
};

inline constexpr auto opcode_table = std::to_array<OpcodeInfo>({
#define ARITHMETIC(name, mnemonic, signature, unit, domain, meaning)                                         \
    {#name, mnemonic, signature, Unit::unit, Domain::domain},
#define OPCODE(name, mnemonic, signature, unit) {#name, mnemonic, signature, Unit::unit, Domain::any},
#include "isa/program/opcodes.def"
});

constexpr const OpcodeInfo& info(Opcode opcode) {
    return opcode_table[static_cast<unsigned>(opcode)];
}

/// Whether the result depends on the operands alone.
constexpr bool is_pure(Opcode opcode) {
    return info(opcode).unit <= Unit::routine && opcode != Opcode::undefined;
}

constexpr bool is_terminator(Opcode opcode) {
    return info(opcode).unit == Unit::control;
}

} // namespace stagesim::isa
