#pragma once

#include <string_view>

namespace stagesim::isa::ptx {

/// Splits PTX into words, numbers, strings and punctuation. A word keeps its qualifiers, as in
/// "cp.async.ca.shared::cta".
class Lexer {
public:
    explicit Lexer(std::string_view text) : rest_(text) { next(); }

    /// The current token; empty at the end of the text.
    std::string_view peek() const { return token_; }
    std::string_view next();
    bool at_word() const;
    bool at_number() const;
    /// The line of the current token, counted from 1.
    std::uint32_t line() const { return line_; }
    /// What follows the current token on its line, comments included.
    std::string_view rest_of_line() const { return rest_.substr(0, rest_.find('\n')); }

    bool accept(std::string_view token);
    void expect(std::string_view token);
    /// Throws an Error that says what should have come next.
    [[noreturn]] void fail(std::string_view wanted) const;

private:
    void skip_blanks_and_comments();
    std::size_t token_length() const;

    std::string_view rest_;
    std::string_view token_;
    std::uint32_t line_ = 1;
};

} // namespace stagesim::isa::ptx
