#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stagesim::isa {

enum class Opcode : std::uint8_t {
#define OPCODE(family, name, ...) name,
#include "isa/program/opcodes.def"
};

/// Opcodes that the machine executes in the same way.
enum class Family : std::uint8_t {
    /// Computes the expression that its row in opcodes.def gives.
    arithmetic,
    /// Moves, casts and address arithmetic.
    conversion,
    /// The work-item's place in the launch.
    query,
    /// A load, a store or an atomic.
    access,
    fence,
    /// The whole work-group calls it together.
    group_function,
    /// A barrier that counts the wavefronts that arrive at it.
    named_barrier,
    /// The lanes of a mask call it together.
    lane_function,
    /// Starts, commits or waits for one work-item's asynchronous copies.
    item_copy,
    mbarrier,
    /// An instruction of the tensor cores, which all lanes of a warp execute together.
    matrix,
    cluster_barrier,
    /// Moves lanes to another block, or ends them.
    control,
    other,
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
    matrix,
    host,
    none,
    control,
};

/// How an arithmetic opcode reads the bits of its operands.
enum class Domain : std::uint8_t { any, unsigned_integer, signed_integer, floating, library };

/// What passes and checks ask of an opcode, beyond its family. A row joins several with `|`.
enum class Trait : std::uint32_t {
    none = 0,
    /// It can overflow, and gives the same bits for signed and unsigned operands.
    wraps = 1U << 0U,
    /// Each bit of the result depends only on the same bit of the operands.
    bitwise = 1U << 1U,
    /// It rotates, reverses or counts bits, and C spells it as a function of an unsigned number.
    bit_function = 1U << 2U,
    /// Its second operand must not be zero.
    divides = 1U << 3U,
    /// These two compare integers or pointers.
    tests_equality = 1U << 4U,
    tests_order = 1U << 5U,
    /// The multiplier cannot execute it, so a compiler cannot move it off the integer pipe.
    logic = 1U << 6U,
    /// These two mark a library function as much cheaper or much more expensive than most.
    short_routine = 1U << 7U,
    long_routine = 1U << 8U,
    /// It reads Attributes::dimension.
    has_dimension = 1U << 9U,
    /// These two mark a query whose answer differs among lanes, or among work-groups.
    varies_by_lane = 1U << 10U,
    varies_by_group = 1U << 11U,
    /// Its effect depends on which work-items share a wavefront. Lane functions imply this without the trait.
    sees_wavefront = 1U << 12U,
    /// Its effect depends on which lanes reach it together. Lane and group functions imply this without the
    /// trait.
    collective = 1U << 13U,
    /// A compiler moves no access across it.
    orders_memory = 1U << 14U,
    /// It can end an mbarrier's phase.
    signals = 1U << 15U,
    /// A loop around it waits for other work-items.
    polls = 1U << 16U,
    /// It orders accesses between only some work-items. Mbarriers and named barriers imply this without the
    /// trait.
    hands_over = 1U << 17U,
    /// A reduction or a scan; Attributes::operation says how it combines values.
    combines = 1U << 18U,
    /// It honours Attributes::rounding.
    rounds = 1U << 19U,
    /// It takes integers of one fixed width apart, and C has no operator for it.
    packed = 1U << 20U,
    /// Its integers are the bits of 16-bit floats.
    short_float = 1U << 21U,
    /// It stands for many instructions, by which a front end replaces it: see Program::unexpanded_blocks.
    compound = 1U << 22U,
    /// It starts a copy on the copy engine, which reaches memory through the async proxy.
    bulk = 1U << 23U,
    /// Its effect depends on where the local arrays lie: see place_local_arrays.
    sees_layout = 1U << 24U,
    /// The four warps of a warpgroup must all execute it.
    of_warpgroup = 1U << 25U,
    /// Its effect depends on which work-groups share a cluster.
    sees_cluster = 1U << 26U,
};

constexpr Trait operator|(Trait one, Trait other) {
    return static_cast<Trait>(static_cast<std::uint32_t>(one) | static_cast<std::uint32_t>(other));
}

struct OpcodeInfo {
    std::string_view name;
    std::string_view mnemonic;
    std::string_view signature;
    Family family;
    Unit unit;
    Trait traits;
    Domain domain;
};

inline constexpr auto opcode_table = [] {
    using enum Trait;
    return std::to_array<OpcodeInfo>({
#define ARITHMETIC(name, mnemonic, signature, unit, traits, domain, meaning)                                 \
    {#name, mnemonic, signature, Family::arithmetic, Unit::unit, traits, Domain::domain},
#define OPCODE(family, name, mnemonic, signature, unit, traits)                                              \
    {#name, mnemonic, signature, Family::family, Unit::unit, traits, Domain::any},
#include "isa/program/opcodes.def"
    });
}();

constexpr const OpcodeInfo& info(Opcode opcode) {
    return opcode_table[static_cast<unsigned>(opcode)];
}

constexpr Family family_of(Opcode opcode) {
    return info(opcode).family;
}

/// Whether the opcode has any of these traits.
constexpr bool has_trait(Opcode opcode, Trait traits) {
    return (static_cast<std::uint32_t>(info(opcode).traits) & static_cast<std::uint32_t>(traits)) != 0;
}

constexpr bool takes_floats(Domain domain) {
    return domain == Domain::floating || domain == Domain::library;
}

/// Whether the result depends on the operands alone.
constexpr bool is_pure(Opcode opcode) {
    return family_of(opcode) == Family::arithmetic || family_of(opcode) == Family::conversion;
}

/// Whether it does nothing but give a result.
constexpr bool only_gives_value(Opcode opcode) {
    return is_pure(opcode) || family_of(opcode) == Family::query || opcode == Opcode::undefined;
}

/// Whether lanes wait at it for all others of their wavefront, with no mask to choose some.
constexpr bool waits_for_whole_warp(Opcode opcode) {
    const Family family = family_of(opcode);
    return family == Family::named_barrier || family == Family::matrix || family == Family::cluster_barrier;
}

/// Whether lanes wait at it for other lanes of their wavefront.
constexpr bool waits_for_lanes(Opcode opcode) {
    return family_of(opcode) == Family::lane_function || waits_for_whole_warp(opcode);
}

/// Whether its effect depends on which work-items reach it together.
constexpr bool is_collective(Opcode opcode) {
    return waits_for_lanes(opcode) || family_of(opcode) == Family::group_function ||
           has_trait(opcode, Trait::collective);
}

/// Whether it gives a lane the same result wherever it runs, and does nothing else.
constexpr bool is_speculable(Opcode opcode) {
    return is_pure(opcode) || (family_of(opcode) == Family::query && !is_collective(opcode));
}

/// Whether it starts an asynchronous copy of any kind.
constexpr bool starts_copy(Opcode opcode) {
    return opcode == Opcode::group_copy || opcode == Opcode::copy_async || has_trait(opcode, Trait::bulk);
}

constexpr bool is_terminator(Opcode opcode) {
    return info(opcode).unit == Unit::control;
}

} // namespace stagesim::isa
