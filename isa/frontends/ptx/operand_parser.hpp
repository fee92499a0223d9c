#pragma once

#include "isa/frontends/ptx/lexer.hpp"
#include "isa/frontends/ptx/syntax.hpp"

namespace stagesim::isa::ptx {

/// Reads operands and constant expressions. Every function throws an Error for malformed text.
class OperandParser {
public:
    explicit OperandParser(std::string_view text) : lexer(text) {}

    Operand operand();
    /// A name or a constant.
    Operand scalar();
    Operand named();
    /// `(a, b)`, which may be empty.
    Operand list();
    std::string word(std::string_view wanted);
    std::uint64_t integer();
    /// A number without operators, so that two can follow each other.
    std::uint32_t plain_number();

    Lexer lexer;

private:
    bool at_name() const;
    Operand address();
    std::vector<Operand> scalars_up_to(std::string_view end);
    /// An expression whose operators bind more tightly than `precedence`.
    Operand constant(unsigned precedence, unsigned depth);
    Operand primary(unsigned depth);
};

} // namespace stagesim::isa::ptx
