#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace stagesim::isa {

/// How a tensor core or a copy engine reads the bits of a number. Unlike a Type, most fit no register.
enum class NumberFormat : std::uint8_t {
    s4,
    u4,
    s8,
    u8,
    u16,
    s32,
    u32,
    s64,
    u64,
    e4m3,
    e5m2,
    f16,
    bf16,
    tf32,
    f32,
    f64
};

struct NumberFormatInfo {
    enum class Kind : std::uint8_t { signed_integer, unsigned_integer, floating };

    /// As PTX spells it.
    std::string_view name;
    unsigned bits = 0;
    Kind kind = Kind::floating;
};

inline constexpr auto number_formats = [] {
    using enum NumberFormatInfo::Kind;
    return std::to_array<NumberFormatInfo>({
        {"s4", 4, signed_integer},
        {"u4", 4, unsigned_integer},
        {"s8", 8, signed_integer},
        {"u8", 8, unsigned_integer},
        {"u16", 16, unsigned_integer},
        {"s32", 32, signed_integer},
        {"u32", 32, unsigned_integer},
        {"s64", 64, signed_integer},
        {"u64", 64, unsigned_integer},
        {"e4m3", 8, floating},
        {"e5m2", 8, floating},
        {"f16", 16, floating},
        {"bf16", 16, floating},
        {"tf32", 32, floating},
        {"f32", 32, floating},
        {"f64", 64, floating},
    });
}();
static_assert(number_formats.size() == static_cast<unsigned>(NumberFormat::f64) + 1);

constexpr const NumberFormatInfo& info(NumberFormat format) {
    return number_formats[static_cast<unsigned>(format)];
}

constexpr bool is_float(NumberFormat format) {
    return info(format).kind == NumberFormatInfo::Kind::floating;
}

/// Not for the formats of four bits.
constexpr unsigned size_of(NumberFormat format) {
    return info(format).bits / 8;
}

constexpr std::optional<NumberFormat> find_number_format(std::string_view name) {
    for (unsigned number = 0; number < number_formats.size(); ++number) {
        if (number_formats[number].name == name) {
            return static_cast<NumberFormat>(number);
        }
    }
    return std::nullopt;
}

} // namespace stagesim::isa
