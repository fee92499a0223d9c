#pragma once

#include "isa/analysis/pointer_origins.hpp"
#include "isa/export/register_uses.hpp"
#include "isa/export/syntax.hpp"

#include <map>

namespace stagesim::isa::exporting {

/// Collects the statements of a kernel's body. A result that is read once, nearby, is held back and inlined
/// into its reader's expression. Any other result becomes a variable.
class Writer {
public:
    Writer(const Program& source, Language language, bool declares_at_top);

    /// Throws an Error about the current instruction's line.
    [[noreturn]] void refuse(std::string_view what) const;

    Term read(const Value& value);
    bool is_read(const Value& value) const { return uses[value.id()].reads != 0; }
    Space space_of(const Value& pointer) const { return origins_.space(pointer); }
    Term read_as(const Value& value, bool is_unsigned) { return syntax.with_sign(read(value), is_unsigned); }
    /// Defines a register as a term without side effects, which may be inlined into its reader.
    void define(const Value& result, const Term& term);
    /// Writes an assignment to the register now. Without a term, it only declares the register's variable.
    void assign(const Value& result, const std::optional<Term>& term);
    /// Lets the register stand for a term that never changes, with no variable. Returns false if it cannot.
    bool alias(const Value& result, const Term& term);
    /// Makes a variable for a term that is needed twice.
    Term hold(const Term& term, std::string_view name);
    /// Writes an instruction that has an effect, and perhaps a result.
    void perform(const Instruction& instruction, const Term& term);
    void statement(const std::string& text);
    /// Writes the held-back expressions as assignments to variables.
    void flush();

    void line(const std::string& text);
    void open(const std::string& text);
    void close();

    const Program& program;
    Syntax syntax;
    const std::vector<RegisterUses> uses;
    /// How the body names each array's first element, and each scalar parameter.
    std::vector<Term> arrays;
    std::vector<Term> parameters;

    const Instruction* current = nullptr;
    /// The first block after the braces being written.
    BlockId scope_end = 0;
    std::vector<std::string> top_declarations;
    std::vector<std::string> lines;
    /// The register that the last line declares, if it does.
    std::optional<RegisterId> just_declared;

private:
    struct Waiting {
        Term term;
        unsigned reads_left = 0;
        bool has_load = false;
    };

    Term variable_for(const Value& result, const std::optional<Term>& term);
    void write_assignment(const Value& result, const std::optional<Term>& term);

    analysis::PointerOrigins origins_;
    bool declares_at_top_;
    unsigned depth_ = 1;
    std::vector<std::optional<Term>> variables_;
    /// The held-back expressions, keyed by register, which is also the order of their definitions.
    std::map<RegisterId, Waiting> waiting_;
    /// The expression being built holds a load, so it must not be written twice.
    bool has_taken_load_ = false;
};

} // namespace stagesim::isa::exporting
