#include "isa/frontends/ptx/lexer.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace stagesim::isa::ptx {
namespace {

bool is_digit(char character) {
    return std::isdigit(static_cast<unsigned char>(character)) != 0;
}

bool is_word_character(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           std::string_view("_$%.").find(character) != std::string_view::npos;
}

/// Whether the sign after these characters belongs to a number such as 1.5e-3.
bool awaits_exponent(std::string_view start) {
    return is_digit(start.front()) && start.find_first_not_of("0123456789.") == start.size() - 1 &&
           (start.back() == 'e' || start.back() == 'E');
}

} // namespace

void Lexer::skip_blanks_and_comments() {
    while (true) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\v\f"), rest_.size()));
        if (rest_.starts_with("//")) {
            rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
        } else if (rest_.starts_with("/*")) {
            const std::size_t end = rest_.find("*/", 2);
            if (end == std::string_view::npos) {
                throw Error("a comment is never closed");
            }
            rest_.remove_prefix(end + 2);
        } else {
            return;
        }
    }
}

std::size_t Lexer::token_length() const {
    if (rest_.empty()) {
        return 0;
    }
    if (rest_.front() == '"') {
        const std::size_t end = rest_.find_first_of("\"\n", 1);
        if (end == std::string_view::npos || rest_[end] != '"') {
            throw Error("a string is never closed");
        }
        return end + 1;
    }
    if (!is_word_character(rest_.front())) {
        return rest_.starts_with("<<") || rest_.starts_with(">>") ? 2 : 1;
    }
    std::size_t length = 1;
    while (length < rest_.size()) {
        const char character = rest_[length];
        const bool is_sign = character == '+' || character == '-';
        if (rest_.substr(length).starts_with("::")) {
            length += 2;
        } else if (is_word_character(character) || (is_sign && awaits_exponent(rest_.substr(0, length)))) {
            ++length;
        } else {
            break;
        }
    }
    return length;
}

std::string_view Lexer::next() {
    const std::string_view before = rest_;
    skip_blanks_and_comments();
    line_ += std::ranges::count(before.substr(0, before.size() - rest_.size()), '\n');
    const std::string_view following = rest_.substr(0, token_length());
    rest_.remove_prefix(following.size());
    return std::exchange(token_, following);
}

bool Lexer::at_number() const {
    return !token_.empty() && is_digit(token_.front());
}

bool Lexer::at_word() const {
    return !token_.empty() && is_word_character(token_.front()) && !at_number();
}

bool Lexer::accept(std::string_view token) {
    if (token_ != token) {
        return false;
    }
    next();
    return true;
}

void Lexer::expect(std::string_view token) {
    if (!accept(token)) {
        fail(fmt::format("'{}'", token));
    }
}

void Lexer::fail(std::string_view wanted) const {
    constexpr std::size_t longest_quote = 60;
    const std::string found =
        token_.empty() ? "the end of the text" : fmt::format("'{}'", token_.substr(0, longest_quote));
    throw Error(fmt::format("expected {}, but found {}", wanted, found));
}

} // namespace stagesim::isa::ptx
