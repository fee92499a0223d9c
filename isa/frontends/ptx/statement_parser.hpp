#pragma once

#include "isa/frontends/ptx/operand_parser.hpp"

namespace stagesim::isa::ptx {

/// Reads declarations, labels and instructions.
class StatementParser : public OperandParser {
public:
    using OperandParser::OperandParser;

    /// All the rest of the text. Braces need not balance, since one `asm` statement may open what a later one
    /// closes.
    Fragment fragment();
    /// A function's body, with its braces.
    Fragment body();
    /// A declaration of one variable or parameter, from its state space on.
    Variable variable();
    /// Whether a variable's state space comes next.
    bool at_variable() const;
    void skip_statement();

private:
    template <class Content>
    void add(Content content);
    void piece();
    void statement();
    void label(std::string name);
    void registers(const std::string& type);
    SourceLine source_line();
    SourcePosition source_position();
    std::vector<Operand> operands(bool is_call);
    void initial_values(std::vector<Operand>& values);
    bool at_end_of_statement() const;

    Fragment fragment_;
    BraceId braces_ = 0;
    std::uint32_t line_ = 0;
};

} // namespace stagesim::isa::ptx
