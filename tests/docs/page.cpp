#include "tests/docs/page.hpp"

#include "sim/inputs/text.hpp"

#include <algorithm>
#include <span>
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

/// REST, if the line is "<!-- " + opening + "REST -->", and else empty.
std::string comment_after(std::string_view opening, std::string_view line) {
    const std::string start = "<!-- " + std::string(opening);
    constexpr std::string_view end = "-->";
    if (!line.starts_with(start) || !line.ends_with(end)) {
        return "";
    }
    line.remove_suffix(end.size());
    return std::string(sim::inputs::trim(line.substr(start.size())));
}

/// Whether the lines above a fence give a reason to leave it out.
bool is_excused(const std::string& language, std::span<const std::string> above) {
    const auto excuses_language = [&](std::string_view line) {
        return !comment_after(language + " fences are not run:", line).empty();
    };
    return std::ranges::any_of(above, excuses_language) ||
           (!above.empty() && !comment_after("not run:", sim::inputs::trim(above.back())).empty());
}

} // namespace

Page parse_page(const std::string& markdown) {
    constexpr std::string_view fence_mark = "```";
    const std::vector<std::string> lines = lines_of(markdown);
    Page page;
    for (unsigned index = 0; index < lines.size(); ++index) {
        const std::string_view line = sim::inputs::trim(lines[index]);
        if (!line.starts_with(fence_mark)) {
            if (line.starts_with('#')) {
                page.anchors.insert(anchor_of(line));
            }
            add_links(line, page.links);
            continue;
        }
        const std::span above(lines.data(), index);
        Page::Fence fence{.line = index + 1, .language = std::string(line.substr(fence_mark.size()))};
        if (!above.empty()) {
            fence.excerpted_file = comment_after("from ", sim::inputs::trim(above.back()));
        }
        while (++index < lines.size() && sim::inputs::trim(lines[index]) != fence_mark) {
            fence.lines.push_back(lines[index]);
        }
        if (!fence.lines.empty() && !is_excused(fence.language, above)) {
            page.fences.push_back(std::move(fence));
        }
    }
    return page;
}

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

} // namespace stagesim::tests
