#include "sim/report/escaping.hpp"

#include "sim/report/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace stagesim::sim::report {
namespace {

bool looks_like_formula(std::string_view cell) {
    const bool is_negative_number =
        cell.starts_with('-') && cell.find_first_not_of("0123456789.", 1) == std::string_view::npos;
    const std::size_t first = cell.find_first_not_of(" \t\n");
    return first != std::string_view::npos && cell.find_first_of("=+-@") == first && !is_negative_number;
}

std::string csv_cell(std::string_view text) {
    std::string cell = (looks_like_formula(text) ? "'" : "") + printable(text);
    if (cell.find_first_of(",;\"\t\n") == std::string::npos) {
        return cell;
    }
    std::string in_quotes = "\"";
    for (const char letter : cell) {
        in_quotes.append(letter == '"' ? 2 : 1, letter);
    }
    return in_quotes + '"';
}

} // namespace

std::string markup_text(std::string_view text) {
    constexpr std::string_view special = "&<>\"'";
    constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    std::string escaped;
    for (const char letter : printable(text)) {
        if (const std::size_t position = special.find(letter); position != std::string_view::npos) {
            escaped += entities[position];
        } else {
            escaped += letter;
        }
    }
    return escaped;
}

std::string csv_line(const std::vector<std::string>& cells) {
    std::vector<std::string> escaped(cells.size());
    std::ranges::transform(cells, escaped.begin(), csv_cell);
    return fmt::format("{}\n", fmt::join(escaped, ","));
}

} // namespace stagesim::sim::report
