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
        /// A register, a special register, a label, the sink `_`, or a variable plus `integer`.
        name,
        integer,
        real,
        /// `[name + integer]`, where the name may be missing, or `[name, {elements}]` in a tensor.
        address,
        /// `{a, b}`, or `(a, b)` in a call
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

/// One register, or with a count the registers `name0`, `name1` and so on.
struct Declaration {
    std::string type;
    std::string name;
    std::optional<std::uint64_t> count;
};

/// A variable or a parameter. `space` and `type` are spelled without their dots.
struct Variable {
    std::string space;
    std::string type;
    std::string name;
    /// Numbers of `type`, in all dimensions together; nothing for a scalar, and 0 for `[]`.
    std::optional<std::uint64_t> count;
    std::uint64_t alignment = 0;
    bool is_pointer = false;
    std::vector<Operand> initial;
};

struct SourcePosition {
    std::uint64_t file = 0;
    std::uint32_t line = 0;
    std::uint32_t column = 0;

    auto operator<=>(const SourcePosition&) const = default;
};

/// A `.loc` directive.
struct SourceLine {
    SourcePosition position;
    std::optional<SourcePosition> inlined_at;
    /// Triton names the calls only in a comment. This is the outermost: its file's name, and its line.
    std::optional<std::pair<std::string, std::uint32_t>> commented_call;
};

/// The table of a `brx.idx`.
struct BranchTargets {
    std::string name;
    std::vector<std::string> labels;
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
    /// Within the text, from 1.
    std::uint32_t line = 0;
    std::variant<Declaration, Variable, SourceLine, BranchTargets, Label, Mnemonic> content;
};

struct Fragment {
    std::vector<Statement> statements;
    /// For each pair of braces, the pair that encloses it.
    std::vector<BraceId> enclosing{0};
};

} // namespace stagesim::isa::ptx
