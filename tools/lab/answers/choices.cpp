#include "tools/lab/answers/choices.hpp"

#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

namespace stagesim::tools::answers {
namespace {

std::optional<double> constant_in(std::string_view source, const std::string& name) {
    // The standard's regular expressions recurse, and would overflow the stack on a very long line.
    constexpr std::size_t longest_line = 200;
    const std::regex definition(fmt::format(
        R"(^(?:#\s*define\s+{0}\s+|(?:static |enum \{{|const)[\w ]*\b{0}\s*=\s*)(\d{{1,9}})[uU]?\s*(?:$|[;}}/]))",
        name));
    for (const std::string_view line : sim::inputs::split(source, '\n')) {
        const std::string start(line.substr(0, longest_line));
        if (std::smatch found; std::regex_search(start, found, definition)) {
            return std::stod(found[1]);
        }
    }
    return std::nullopt;
}

} // namespace

course::Numbers read_choices(const course::Rubric& rubric, const std::filesystem::path& answer) {
    course::Numbers chosen;
    for (const auto& [name, allowed] : rubric.choices) {
        const std::optional<double> value = constant_in(sim::inputs::read_text(answer), name);
        if (!value || std::ranges::count(allowed, *value) == 0) {
            throw Error(fmt::format("the launch follows your {0}: keep a line that sets it to a plain "
                                    "number, as in '#define {0} {1}'. It may be {2}",
                                    name, allowed.front(), fmt::join(allowed, ", ")));
        }
        chosen[name] = *value;
    }
    return chosen;
}

} // namespace stagesim::tools::answers
