#include "isa/frontends/ptx/statement_parser.hpp"

#include "isa/program/address.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <fmt/format.h>
#include <utility>

namespace stagesim::isa::ptx {
namespace {

/// Each look-up of a name walks through all the braces around it.
constexpr std::size_t deepest_braces = 64;

/// Reads "kernel.py:15" from the last "@[ kernel.py:15:44 ]" of a comment.
std::optional<std::pair<std::string, std::uint32_t>> outermost_call(std::string_view comment) {
    constexpr std::string_view opening = "@[ ";
    const std::size_t start = comment.rfind(opening);
    const std::size_t colon = comment.find(':', start);
    if (colon == std::string_view::npos) {
        return std::nullopt;
    }
    std::uint32_t line = 0;
    std::from_chars(comment.data() + colon + 1, comment.data() + comment.size(), line);
    return std::pair(std::string(comment.substr(0, colon).substr(start + opening.size())), line);
}

std::size_t depth_of(const Fragment& fragment, BraceId braces) {
    std::size_t depth = 0;
    for (; braces != 0; braces = fragment.enclosing[braces]) {
        ++depth;
    }
    return depth;
}

} // namespace

template <class Content>
void StatementParser::add(Content content) {
    Statement& added = fragment_.statements.emplace_back();
    added.braces = braces_;
    added.line = line_;
    added.content.emplace<Content>(std::move(content));
}

Fragment StatementParser::fragment() {
    while (!lexer.peek().empty()) {
        piece();
    }
    return std::exchange(fragment_, {});
}

Fragment StatementParser::body() {
    lexer.expect("{");
    while (braces_ != 0 || !lexer.accept("}")) {
        piece();
    }
    return std::exchange(fragment_, {});
}

void StatementParser::piece() {
    line_ = lexer.line();
    if (lexer.accept("{")) {
        if (depth_of(fragment_, braces_) == deepest_braces) {
            throw Error(fmt::format("braces are nested more than {} deep", deepest_braces));
        }
        fragment_.enclosing.push_back(braces_);
        braces_ = fragment_.enclosing.size() - 1;
    } else if (lexer.accept("}")) {
        braces_ = fragment_.enclosing[braces_];
    } else if (lexer.peek() == ".loc") {
        add(source_line());
    } else if (!lexer.accept(";")) {
        statement();
    }
}

void StatementParser::statement() {
    std::optional<Operand> guard;
    if (lexer.accept("@")) {
        guard = named();
    }
    const bool declares_variable = !guard && !lexer.peek().starts_with(".reg") && at_variable();
    std::string spelling = declares_variable ? "" : word("an instruction");
    if (!guard && !declares_variable && lexer.accept(":")) {
        return label(std::move(spelling));
    }
    while (!declares_variable && lexer.peek().starts_with('.')) {
        spelling += lexer.next();
    }
    constexpr std::string_view declares_registers = ".reg.";
    if (declares_variable) {
        add(variable());
    } else if (spelling.starts_with(declares_registers)) {
        registers(spelling.substr(declares_registers.size()));
    } else if (spelling == ".pragma") {
        skip_statement();
    } else if (spelling.starts_with('.')) {
        throw Error(fmt::format("the directive '{}' is not supported", spelling));
    } else {
        const bool is_call = spelling == "call" || spelling == "call.uni";
        add(Mnemonic{guard, std::move(spelling), operands(is_call)});
    }
    if (!at_end_of_statement()) {
        lexer.fail("';'");
    }
}

void StatementParser::label(std::string name) {
    if (lexer.accept(".branchtargets")) {
        BranchTargets table{std::move(name)};
        do {
            table.labels.push_back(word("a label"));
        } while (lexer.accept(","));
        add(std::move(table));
    } else if (lexer.accept(".callprototype") || lexer.accept(".calltargets")) {
        skip_statement();
    } else {
        add(Label{std::move(name)});
    }
}

bool StatementParser::at_end_of_statement() const {
    return lexer.peek().empty() || lexer.peek() == ";";
}

void StatementParser::skip_statement() {
    while (!at_end_of_statement()) {
        lexer.next();
    }
}

void StatementParser::registers(const std::string& type) {
    do {
        Declaration declared{type, word("a register's name")};
        if (lexer.accept("<")) {
            declared.count = plain_number();
            lexer.expect(">");
        }
        add(std::move(declared));
    } while (lexer.accept(","));
}

bool StatementParser::at_variable() const {
    static constexpr std::array spaces{".global", ".const", ".shared", ".local", ".param", ".reg"};
    const std::string_view token = lexer.peek();
    return std::ranges::count(spaces, token.substr(0, token.find('.', 1))) != 0;
}

Variable StatementParser::variable() {
    if (!at_variable()) {
        lexer.fail("a state space");
    }
    Variable declared;
    while (lexer.peek().starts_with('.')) {
        // Qualifiers may or may not have blanks between them.
        for (std::string_view rest = lexer.next(); !rest.empty();) {
            const std::string_view qualifier = rest.substr(1, rest.find('.', 1) - 1);
            rest.remove_prefix(qualifier.size() + 1);
            if (qualifier == "align") {
                const std::uint64_t alignment = plain_number();
                declared.alignment = declared.is_pointer ? declared.alignment : alignment;
            } else if (qualifier == "attribute") {
                list();
            } else if (qualifier == "ptr") {
                declared.is_pointer = true;
            } else if (declared.space.empty()) {
                declared.space = qualifier;
            } else if (!declared.is_pointer) {
                declared.type +=
                    declared.type.empty() ? std::string(qualifier) : fmt::format(".{}", qualifier);
            }
        }
    }
    declared.name = word("a variable's name");
    while (lexer.accept("[")) {
        const std::uint64_t extent = lexer.peek() == "]" ? 0 : integer();
        if (extent > largest_array / std::max<std::uint64_t>(declared.count.value_or(1), 1)) {
            throw Error(fmt::format("'{}' is too large", declared.name));
        }
        declared.count = declared.count.value_or(1) * extent;
        lexer.expect("]");
    }
    if (lexer.accept("=")) {
        initial_values(declared.initial);
    }
    return declared;
}

/// Nested braces only group the values, so they are flattened.
void StatementParser::initial_values(std::vector<Operand>& values) {
    std::size_t open = 0;
    do {
        for (; lexer.accept("{"); ++open) {
        }
        values.push_back(scalar());
        for (; open > 0 && lexer.accept("}"); --open) {
        }
    } while (open > 0 && lexer.accept(","));
    if (open > 0) {
        lexer.fail("'}'");
    }
}

SourcePosition StatementParser::source_position() {
    SourcePosition position;
    position.file = plain_number();
    position.line = plain_number();
    position.column = plain_number();
    return position;
}

SourceLine StatementParser::source_line() {
    SourceLine directive{.commented_call = outermost_call(lexer.rest_of_line())};
    lexer.next();
    directive.position = source_position();
    while (lexer.accept(",")) {
        if (lexer.accept("inlined_at")) {
            directive.inlined_at = source_position();
        } else {
            lexer.expect("function_name");
            scalar();
        }
    }
    return directive;
}

std::vector<Operand> StatementParser::operands(bool is_call) {
    std::vector<Operand> all;
    if (!at_end_of_statement()) {
        do {
            all.push_back(is_call && lexer.peek() == "(" ? list() : operand());
        } while (lexer.accept(","));
    }
    return all;
}

} // namespace stagesim::isa::ptx
