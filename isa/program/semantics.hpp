#pragma once

#include "isa/program/library_semantics.hpp"
#include "isa/program/opcode.hpp"
#include "isa/program/packed_semantics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <type_traits>

// The meaning of each arithmetic opcode as a C++ function, made from the opcode table. Every function is
// total: no operand is undefined behaviour for the host.
namespace stagesim::isa::semantics {

template <class T>
constexpr unsigned shift_count(T count) {
    return static_cast<unsigned>(count) & (8 * sizeof(T) - 1);
}

template <class T>
constexpr T negated(T value) {
    return static_cast<T>(0U - static_cast<std::make_unsigned_t<T>>(value));
}

template <class T>
constexpr T magnitude(T value) {
    return value < 0 ? negated(value) : value;
}

template <class T>
constexpr T high_half_of_product(T a, T b) {
    if constexpr (sizeof(T) == sizeof(std::uint64_t)) {
        using Wide = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
        return static_cast<T>(static_cast<Wide>(a) * b >> 64);
    } else {
        using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
        return static_cast<T>(static_cast<Wide>(a) * b >> (8 * sizeof(T)));
    }
}

template <class T>
constexpr T quotient(T a, T b) {
    if (b == 0) {
        return 0;
    }
    // The most negative value divided by -1 would trap on the host.
    return std::is_signed_v<T> && b == static_cast<T>(-1) ? negated(a) : static_cast<T>(a / b);
}

template <class T>
constexpr T remainder_of(T a, T b) {
    return b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1)) ? 0 : static_cast<T>(a % b);
}

template <class T>
constexpr T reversed(T value) {
    T result = 0;
    for (unsigned bit = 0; bit < 8 * sizeof(T); ++bit) {
        result = static_cast<T>(result << 1U | (value >> bit & 1U));
    }
    return result;
}

template <Opcode>
struct Meaning;

#define ARITHMETIC(name, mnemonic, signature, unit, traits, domain, meaning)                                 \
    template <>                                                                                              \
    struct Meaning<Opcode::name> {                                                                           \
        template <class T>                                                                                   \
        static auto apply(T a, [[maybe_unused]] T b, [[maybe_unused]] T c) {                                 \
            return meaning;                                                                                  \
        }                                                                                                    \
    };
#include "isa/program/opcodes.def"

} // namespace stagesim::isa::semantics
