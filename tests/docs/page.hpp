#pragma once

#include <set>
#include <string>
#include <vector>

namespace stagesim::tests {

/// What the tests need of a Markdown file.
struct Page {
    struct Fence {
        /// That of its opening mark, counted from 1.
        unsigned line = 0;
        std::string language;
        /// PATH, for a fence below a line "<!-- from PATH -->".
        std::string excerpted_file;
        std::vector<std::string> lines;
    };

    /// Without those that the page gives a reason to leave out.
    std::vector<Fence> fences;
    std::vector<std::string> links;
    /// As GitHub makes them from the headings.
    std::set<std::string> anchors;
};

Page parse_page(const std::string& markdown);

std::vector<std::string> lines_of(const std::string& text);

} // namespace stagesim::tests
