#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// The statements of a piece of PTX, before any meaning is given to them.
namespace stagesim::isa::ptx {

struct Operand {
    enum class Kind : std::uint8_t {
        /// A register, a special register, a label, or the sink `_`.
        name,
        integer,
        real,
        /// `[name + integer]`; the name may be missing.
        address,
        /// `{a, b}`
        vector,
        /// `a|b`
        pair,
    };

    Kind kind = Kind::name;
    std::string name;
    std::uint64_t integer = 0;
    double real = 0;
    /// Written `!name`.
    bool is_negated = false;
    std::vector<Operand> elements;
};

struct Declaration {
    std::string type;
    std::vector<std::string> names;
};

struct Label {
    std::string name;
};

struct Mnemonic {
    std::optional<Operand> guard;
    /// The mnemonic with all its qualifiers: "ld.shared::cta.v4.f32".
    std::string spelling;
    std::vector<Operand> operands;
};

/// A pair of braces, numbered in order of opening. Number 0 is the text outside all braces.
using BraceId = std::size_t;

struct Statement {
    BraceId braces = 0;
    std::variant<Declaration, Label, Mnemonic> content;
};

struct Fragment {
    std::vector<Statement> statements;
    /// For each pair of braces, the pair that encloses it.
    std::vector<BraceId> enclosing{0};
};

/// Braces need not balance, since one `asm` statement may open what a later one closes. Throws Error.
Fragment parse(std::string_view text);

} // namespace stagesim::isa::ptx
