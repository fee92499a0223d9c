#include "tests/docs/quote.hpp"

#include "sim/inputs/text.hpp"

#include <algorithm>

namespace stagesim::tests {
namespace {

bool is_ellipsis(std::string_view line) {
    return sim::inputs::trim(line) == "...";
}

std::string_view significant_part(std::string_view line, Indentation indentation) {
    return indentation == Indentation::counts ? line.substr(0, line.find_last_not_of(' ') + 1)
                                              : sim::inputs::trim(line);
}

} // namespace

std::optional<std::string> first_misquoted_line(const std::vector<std::string>& quote,
                                                const std::vector<std::string>& original,
                                                Indentation indentation) {
    const auto is_same = [&](std::string_view left, std::string_view right) {
        return significant_part(left, indentation) == significant_part(right, indentation);
    };
    // The passage is the quote's lines since its last ellipsis. It must come after the passage before it.
    auto passage = quote.begin();
    auto earliest_start = original.begin();
    auto end_of_match = original.begin();
    for (auto line = quote.begin(); line != quote.end(); ++line) {
        if (is_ellipsis(*line)) {
            passage = std::next(line);
            earliest_start = end_of_match;
            continue;
        }
        const auto match = std::search(earliest_start, original.end(), passage, std::next(line), is_same);
        if (match == original.end()) {
            return *line;
        }
        end_of_match = match + std::distance(passage, std::next(line));
    }
    return std::nullopt;
}

} // namespace stagesim::tests
