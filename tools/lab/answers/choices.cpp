#include "tools/lab/answers/choices.hpp"

#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>

namespace stagesim::tools::answers {
namespace {

std::string without_block_comments(std::string source) {
    for (std::size_t open = 0; (open = source.find("/*", open)) != std::string::npos;) {
        const std::size_t close = source.find("*/", open + 2);
        source.erase(open, close == std::string::npos ? 1 : close + 2 - open);
    }
    return source;
}

/// Every value that a line outside `#if 0` gives the name.
std::set<double> constants_in(const std::string& source, const std::string& name) {
    // The standard's regular expressions recurse, and would overflow the stack on a very long line.
    constexpr std::size_t longest_line = 200;
    const std::regex definition(fmt::format(
        R"(^(?:#\s*define\s+{0}\s+|(?:static |enum \{{|const)[\w ]*\b{0}\s*[={{]\s*)\(?(\d{{1,9}})[uU]?\)?\s*(?:$|[;}}/]))",
        name));
    std::set<double> values;
    bool is_live = true;
    for (const std::string_view line : sim::inputs::split(source, '\n')) {
        is_live = line != "#if 0" && (is_live || line.starts_with("#el") || line.starts_with("#endif"));
        const std::string start(line.substr(0, longest_line));
        if (std::smatch found; is_live && std::regex_search(start, found, definition)) {
            values.insert(std::stod(found[1]));
        }
    }
    return values;
}

} // namespace

course::Numbers read_choices(const course::Rubric& rubric, const std::filesystem::path& answer) {
    course::Numbers chosen;
    for (const auto& [name, allowed] : rubric.choices) {
        const std::set<double> values =
            constants_in(without_block_comments(sim::inputs::read_text(answer)), name);
        if (values.size() != 1 || std::ranges::count(allowed, *values.begin()) == 0) {
            throw Error(fmt::format("the launch follows your {0}: keep just one line that sets it to a plain "
                                    "number, as in '#define {0} {1}'. It may be {2}",
                                    name, allowed.front(), fmt::join(allowed, ", ")));
        }
        chosen[name] = *values.begin();
    }
    return chosen;
}

} // namespace stagesim::tools::answers
