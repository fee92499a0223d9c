#pragma once

#include "isa/program/address.hpp"
#include "isa/program/matrix.hpp"
#include "isa/program/operation.hpp"
#include "isa/program/type.hpp"

#include <bit>
#include <compare>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace stagesim::isa {

using RegisterId = std::uint32_t;
using LocationId = std::uint32_t;
/// A block of the source, as numbered in Program::enclosing_scopes. 0 is the kernel's body.
using LexicalScopeId = std::uint32_t;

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

/// A sequentially consistent atomic orders accesses as one with acquire_release does. Such fences also have a
/// total order among themselves, as PTX's `fence.sc` has.
enum class Order : std::uint8_t { relaxed, acquire, release, acquire_release, sequentially_consistent };
enum class Scope : std::uint8_t { work_item, wavefront, work_group, cluster, device };
/// `standard` is toward zero for a conversion to an integer, and to nearest even otherwise.
enum class Rounding : std::uint8_t { standard, nearest_even, toward_zero, up, down };

constexpr bool is_directed(Rounding rounding) {
    return rounding != Rounding::standard && rounding != Rounding::nearest_even;
}

/// What a `marker` stands for. It changes no value, and costs what such an instruction would.
enum class Marker : std::uint8_t {
    integer,
    multiply,
    floating,
    /// A branch that is not taken.
    branch,
    /// Reads a special register or an argument.
    query,
    /// A load from local memory in which no lane takes part.
    empty_local_load,
    /// The start of a clause. Its operands are the loads that the clause waits for.
    clause,
};

/// What an opcode needs beside its operands; opcodes.def says which fields each one reads.
struct Attributes {
    /// The address space of an access, or of a copy's destination. The checks use the pointer's actual space
    /// instead.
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
    /// A card computes it along with a neighbour, as it does the upper half of a packed pair, or the cosine
    /// of `sincos`. Only the cost differs.
    bool is_paired = false;
    /// The source promises that the kernel never writes what this load reads, as `__ldg` does.
    bool is_read_only = false;
    /// One lane performs this atomic for its whole wavefront. Only the cost differs.
    bool is_aggregated = false;
    /// A compare-exchange that fails acquires nothing, whatever its order.
    bool fails_relaxed = false;
    /// All lanes that take part must execute this same instruction, as for PTX's `bar.sync`.
    bool is_aligned = false;
    /// A shuffle from beyond the wavefront's ends gives an undefined value, as in OpenCL, not the lane's own.
    bool has_undefined_edge = false;
    /// An arrival that must leave its mbarrier's phase open: PTX's `.noComplete`.
    bool must_not_complete = false;
    /// A piece of a group's copy, which any of its work-items may make. With a `scope` below the
    /// work-group's, the group is a tile. On a named barrier, it marks the barrier of such a tile.
    bool is_collective = false;
    /// The access moves a texel, for which every card has a path, whatever its size. Only the cost differs.
    bool is_texel = false;
    /// The access cannot reach another work-group's local memory: PTX's `.shared::cta`.
    bool stays_in_group = false;
    /// For an access that moves a fragment: how many lanes take part, from the first on. What one of them
    /// reads, it reads for the whole warp.
    std::uint8_t matrix_lanes = 0;
    bool is_transposed = false;
    /// A bulk copy combines by `operation` with what its destination holds. A minimum or maximum is given as
    /// signed, and follows the sign of `number`, or of the tensor map's numbers.
    bool reduces = false;
    NumberFormat number = NumberFormat::u32;
    MatrixProduct product;
    Marker marker = Marker::integer;
    /// A printf format, an assertion's message, or a marker's caption in the listing.
    std::string text;

    auto operator<=>(const Attributes&) const = default;
};

/// A part of an array through which the source reaches an address. The access must not leave that part,
/// although the rest of the array lies beside it.
struct Bound {
    enum class Kind : std::uint8_t {
        /// A row or a plane. The access must begin in it, since a pointer to an element may run on.
        row,
        /// An array that is a member of a struct.
        member,
        /// A vector of which the access names only some components.
        vector,
    };

    Kind kind = Kind::row;
    /// The address of the part's first byte.
    Value start;
    std::uint64_t bytes = 0;
    std::uint32_t element_bytes = 1;
    /// What `start` must be a multiple of.
    std::uint32_t alignment = 1;
    /// The position of the operand whose address is bounded.
    std::uint8_t operand = 0;

    bool operator==(const Bound&) const = default;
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
    /// Only an access or a copy has bounds.
    std::vector<Bound> bounds;
    /// The block in which an access stands, which decides the private arrays that exist for it. It is empty
    /// where that is unknown.
    std::optional<LexicalScopeId> lexical_scope;

    bool operator==(const Instruction&) const = default;
};

/// Calls `visit` on each operand, on the guard, and on the start of each bound.
template <class InstructionType, class Visitor>
void for_each_use(InstructionType& instruction, Visitor visit) {
    for (auto& operand : instruction.operands) {
        visit(operand);
    }
    if (instruction.guard) {
        visit(*instruction.guard);
    }
    for (auto& bound : instruction.bounds) {
        visit(bound.start);
    }
}

inline std::int64_t signed_value(const Value& immediate) {
    return sign_extend(immediate.bits, immediate.type);
}

inline bool is_constant(const Value& value, std::int64_t constant) {
    return value == Value::immediate(value.type, constant);
}

inline bool is_power_of_two(const Value& value) {
    return value.is_immediate() && std::has_single_bit(value.bits);
}

/// A load, a store or an atomic.
inline bool is_access(const Instruction& instruction) {
    return family_of(instruction.opcode) == Family::access;
}

inline bool moves_matrices(const Instruction& instruction) {
    return instruction.opcode == Opcode::matrix_load || instruction.opcode == Opcode::matrix_store;
}

/// The load or the store that `ldmatrix` or `stmatrix` expands to.
inline bool moves_core_rows(const Instruction& instruction) {
    return instruction.attributes.matrix_lanes != 0 && instruction.attributes.alignment == core_row_bytes;
}

/// Whether this operand is an address that a load, a store, an atomic or a copy reads or writes.
inline bool can_be_bounded(const Instruction& instruction, std::size_t operand) {
    const Opcode opcode = instruction.opcode;
    const bool is_copy =
        opcode == Opcode::group_copy || opcode == Opcode::copy_async || opcode == Opcode::bulk_copy;
    return is_access(instruction) || moves_matrices(instruction) ? operand == 0 : is_copy && operand < 2;
}

inline bool is_plain(const Attributes& access) {
    return !access.is_volatile && access.matrix_lanes == 0;
}

inline bool is_plain_load(const Instruction& instruction) {
    return instruction.opcode == Opcode::load && is_plain(instruction.attributes);
}

inline bool is_plain_store(const Instruction& instruction) {
    return instruction.opcode == Opcode::store && is_plain(instruction.attributes);
}

/// Whether it loads fragments or computes from them, and has no other effect.
inline bool only_gives_fragments(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    return opcode == Opcode::load
               ? instruction.attributes.matrix_lanes != 0
               : family_of(opcode) == Family::matrix && !has_trait(opcode, Trait::of_warpgroup);
}

/// Whether the instruction keeps a compiler from moving memory accesses across it.
bool orders_memory(const Instruction& instruction);
bool may_divide_by_zero(const Instruction& instruction);

/// The last operands of a product on the tensor cores.
inline std::span<const Value> sums_of(const Instruction& product) {
    return std::span(product.operands).last(product.results.size());
}

/// Whether a warpgroup's product takes A from local memory, and not from registers.
inline bool has_descriptor_of_a(const Instruction& product) {
    return product.operands[2].type == Type::i64;
}

/// Whether the operands and the results have the numbers and the types that the product takes.
bool fits_product(const Instruction& instruction);

/// The type of each value that a load, store or atomic moves.
Type component_type(const Instruction& access);
unsigned component_count(const Instruction& access);

/// The bytes that one lane's load, store or atomic touches.
inline unsigned access_bytes(const Instruction& access) {
    return component_count(access) * size_of(component_type(access));
}

constexpr bool acquires(Order order) {
    return order != Order::relaxed && order != Order::release;
}

constexpr bool releases(Order order) {
    return order != Order::relaxed && order != Order::acquire;
}

} // namespace stagesim::isa
