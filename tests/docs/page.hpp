#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace stagesim::tests {

/// What the tests need of a Markdown file.
struct Page {
    struct Fence {
        std::string language;
        std::vector<std::string> lines;
    };

    /// Without those below a line "<!-- not run -->".
    std::vector<Fence> fences;
    std::vector<std::string> links;
    /// As GitHub makes them from the headings.
    std::set<std::string> anchors;
};

Page read_page(const std::filesystem::path& path);

} // namespace stagesim::tests
