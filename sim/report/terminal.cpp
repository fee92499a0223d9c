#include "sim/report/terminal.hpp"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

namespace stagesim::sim::report {
namespace {

struct Glyph {
    std::string_view bytes;
    std::size_t width = 1;
};

bool is_harmless(char32_t code) {
    const auto is_within = [code](char32_t first, char32_t last) {
        return code >= first && code <= last;
    };
    const bool is_control = (code < U' ' && code != U'\t' && code != U'\n') || is_within(0x7f, 0x9f);
    const bool sets_direction = is_within(0x202a, 0x202e) || is_within(0x2066, 0x2069);
    return !is_control && !sets_direction && boost::locale::utf::is_valid_codepoint(code);
}

Glyph take_glyph(std::string_view& text) {
    auto next = text.begin();
    const char32_t code = boost::locale::utf::utf_traits<char>::decode(next, text.end());
    const std::size_t size = boost::locale::utf::is_valid_codepoint(code) ? next - text.begin() : 1;
    const std::string_view bytes = text.substr(0, size);
    text.remove_prefix(size);
    if (!is_harmless(code)) {
        return {"\xEF\xBF\xBD"};
    }
    // fmt knows which characters are wide: padding one to two columns adds nothing.
    const bool is_wide = size > 1 && fmt::formatted_size("{:2}", bytes) == size;
    return {bytes, is_wide ? 2U : 1U};
}

struct Prefix {
    std::string text;
    std::size_t width = 0;
    /// What did not fit.
    std::string_view rest;
};

Prefix take_columns(std::string_view text, std::size_t columns) {
    Prefix prefix{.rest = text};
    while (!text.empty()) {
        const Glyph glyph = take_glyph(text);
        if (prefix.width + glyph.width > columns) {
            break;
        }
        prefix.text += glyph.bytes == "\t" || glyph.bytes == "\n" ? " " : glyph.bytes;
        prefix.width += glyph.width;
        prefix.rest = text;
    }
    return prefix;
}

Prefix shortened(std::string_view text, std::size_t columns) {
    constexpr std::string_view ellipsis = "...";
    Prefix prefix = take_columns(text, columns);
    if (!prefix.rest.empty() && columns >= ellipsis.size()) {
        prefix = take_columns(text, columns - ellipsis.size());
        prefix.text += ellipsis;
        prefix.width += ellipsis.size();
    }
    return prefix;
}

} // namespace

std::string printable(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        result += take_glyph(text).bytes;
    }
    return result;
}

std::string fitted(std::string_view text, std::size_t columns) {
    const Prefix prefix = shortened(text, columns);
    return prefix.text + std::string(columns - prefix.width, ' ');
}

Terminal& Terminal::write(std::string_view text, Ink ink) {
    constexpr std::array escape_codes{"0", "1", "2", "1;31", "1;33", "1;32", "36"};
    const Prefix prefix = shortened(text, terminal_columns - column_);
    if (uses_colour_ && ink != Ink::plain) {
        text_ += fmt::format("\x1b[{}m{}\x1b[0m", escape_codes[static_cast<unsigned>(ink)], prefix.text);
    } else {
        text_ += prefix.text;
    }
    column_ += prefix.width;
    return *this;
}

void Terminal::end_line() {
    text_.erase(text_.find_last_not_of(' ') + 1);
    text_ += '\n';
    column_ = 0;
}

void Terminal::wrap(std::string_view text, Ink ink) {
    const std::string indent(std::min(column_, terminal_columns / 2), ' ');
    while (true) {
        const std::string_view paragraph = text.substr(0, text.find('\n'));
        std::size_t end = paragraph.size() - take_columns(paragraph, terminal_columns - column_).rest.size();
        if (const std::size_t blank = paragraph.rfind(' ', end);
            end < paragraph.size() && blank != std::string_view::npos) {
            end = blank;
        }
        write(text.substr(0, end), ink).end_line();
        text.remove_prefix(end);
        text.remove_prefix(text.starts_with(' ') || text.starts_with('\n') ? 1 : 0);
        if (text.empty()) {
            return;
        }
        write(indent);
    }
}

void Terminal::end_with(std::string_view text) {
    if (!take_columns(text, terminal_columns - column_).rest.empty()) {
        end_line();
        write("  ");
    }
    wrap(text);
}

void Terminal::gap() {
    if (!text_.empty() && !text_.ends_with("\n\n")) {
        text_ += '\n';
    }
}

} // namespace stagesim::sim::report
