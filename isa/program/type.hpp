#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stagesim::isa {

/// The type of a register. Integers carry no sign: the opcode does. As on the hardware, a vector is a tuple
/// of registers, which only memory instructions treat as one.
enum class Type : std::uint8_t { predicate, i8, i16, i32, i64, f16, f32, f64, pointer };

/// `generic` marks an access whose space is known only from its pointer, at run time.
enum class Space : std::uint8_t { generic, global, constant, local, private_memory };

/// The size of a value in memory, in bytes. A predicate is never stored.
constexpr unsigned size_of(Type type) {
    constexpr std::array<unsigned, 9> sizes{1, 1, 2, 4, 8, 2, 4, 8, 8};
    return sizes[static_cast<unsigned>(type)];
}

constexpr unsigned bits_of(Type type) {
    return type == Type::predicate ? 1 : 8 * size_of(type);
}

/// The bits that a value of this type may use. Values are kept zero-extended to 64 bits.
constexpr std::uint64_t value_mask(Type type) {
    return ~std::uint64_t{0} >> (64 - bits_of(type));
}

constexpr std::int64_t sign_extend(std::uint64_t bits, Type type) {
    const unsigned unused = 64 - bits_of(type);
    return static_cast<std::int64_t>(bits << unused) >> unused;
}

constexpr bool is_float(Type type) {
    return type == Type::f16 || type == Type::f32 || type == Type::f64;
}

/// Predicates count as integers of one bit.
constexpr bool is_integer(Type type) {
    return !is_float(type) && type != Type::pointer;
}

constexpr std::string_view name_of(Type type) {
    constexpr std::array names{"pred", "i8", "i16", "i32", "i64", "f16", "f32", "f64", "ptr"};
    return names[static_cast<unsigned>(type)];
}

constexpr std::string_view name_of(Space space) {
    constexpr std::array names{"generic", "global", "constant", "local", "private"};
    return names[static_cast<unsigned>(space)];
}

} // namespace stagesim::isa
