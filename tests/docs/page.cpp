#include "tests/docs/page.hpp"

#include "sim/inputs/text.hpp"

#include <sstream>

namespace stagesim::tests {
namespace {

std::string anchor_of(std::string_view heading) {
    std::string anchor;
    for (const unsigned char letter : sim::inputs::trim(heading.substr(heading.find_first_not_of('#')))) {
        if (std::isalnum(letter) != 0 || letter == '_' || letter == '-') {
            anchor += static_cast<char>(std::tolower(letter));
        } else if (letter == ' ') {
            anchor += '-';
        }
    }
    return anchor;
}

void add_links(std::string_view line, std::vector<std::string>& links) {
    bool is_code = false;
    for (std::size_t position = 0; position < line.size(); ++position) {
        is_code = is_code != (line[position] == '`');
        if (const std::string_view rest = line.substr(position); !is_code && rest.starts_with("](")) {
            links.emplace_back(rest.substr(2, rest.find(')') - 2));
        }
    }
}

} // namespace

Page read_page(const std::filesystem::path& path) {
    constexpr std::string_view fence_mark = "```";
    Page page;
    std::istringstream text(sim::inputs::read_text(path));
    std::string previous;
    for (std::string line; std::getline(text, line); previous = line) {
        if (const std::string_view start = sim::inputs::trim(line); start.starts_with(fence_mark)) {
            Page::Fence fence{std::string(start.substr(fence_mark.size()))};
            while (std::getline(text, line) && sim::inputs::trim(line) != fence_mark) {
                fence.lines.push_back(line);
            }
            if (sim::inputs::trim(previous) != "<!-- not run -->" && !fence.lines.empty()) {
                page.fences.push_back(std::move(fence));
            }
            continue;
        }
        if (line.starts_with('#')) {
            page.anchors.insert(anchor_of(line));
        }
        add_links(line, page.links);
    }
    return page;
}

} // namespace stagesim::tests
