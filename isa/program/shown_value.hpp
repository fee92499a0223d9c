#pragma once

#include "isa/program/instruction.hpp"

// The page's debugger runs a copy of the kernel in which markers show it values. No other program has them.
namespace stagesim::isa {

/// A scalar of the source: a variable, or a part of one such as "v.x".
struct SourceVariable {
    std::string name;
    /// That of its declaration, which tells namesakes apart; 0 if unknown.
    std::uint32_t line = 0;
    bool is_unsigned = false;

    auto operator<=>(const SourceVariable&) const = default;
};

/// The attributes of a marker whose one operand the variable has just been given.
inline Attributes showing(SourceVariable variable) {
    return {.offset = variable.line,
            .number = variable.is_unsigned ? NumberFormat::u32 : NumberFormat::s32,
            .text = std::move(variable.name)};
}

inline SourceVariable variable_shown_by(const Attributes& marker) {
    return {marker.text, static_cast<std::uint32_t>(marker.offset), marker.number == NumberFormat::u32};
}

} // namespace stagesim::isa
