#include "tools/support/dsl_files/misuse.hpp"

#include <algorithm>
#include <sstream>
#include <vector>

namespace stagesim::tools::dsl_files {
namespace {

struct Remedy {
    /// Parts of GCC's error, in their order. Its quotation marks depend on the locale.
    std::vector<std::string_view> parts;
    std::string_view advice;
};

bool has_in_order(std::string_view text, const std::vector<std::string_view>& parts) {
    std::size_t position = 0;
    return std::ranges::all_of(parts, [&](std::string_view part) {
        position = text.find(part, position);
        return position != std::string_view::npos;
    });
}

} // namespace

std::string misuse_message(const std::string& diagnostics) {
    constexpr std::string_view marker = ": stagesim: ";
    std::string advice;
    std::string place;
    std::istringstream lines(diagnostics);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t found = line.find(marker);
        if (advice.empty() && found != std::string::npos && line.find("error: static") != std::string::npos) {
            advice = line.substr(found + marker.size());
        }
        const bool is_request = line.find("required from") != std::string::npos ||
                                line.find("requested here") != std::string::npos;
        const bool is_library = line.find("include/stagesim/") != std::string::npos ||
                                line.find("/include/c++/") != std::string::npos;
        if (place.empty() && is_request && !is_library) {
            place = line.substr(0, line.find(": "));
        }
    }
    return advice.empty() || place.empty() ? "" : place + ": " + advice;
}

std::string_view remedy_for(const std::string& diagnostics) {
    static const std::vector<Remedy> remedies{
        {{"no match for", "operator[]", "dsl::detail::Array<", " and ", "stagesim::dsl::"},
         "An index is an integer. Write a[cast<int>(x)]."},
        {{"no match for", "operator[]", " and ", "stagesim::dsl::"},
         "A kernel value cannot index a C++ array. Declare it as Private<T> t(\"t\", size), or as "
         "Constant<T> "
         "t(\"t\", {1, 2, 3}) for a table."},
        {{"no match for", "operator", "=", "operand types", " and ", "stagesim::dsl::"},
         "A C++ variable cannot hold a kernel value. Declare it as Var<T>."},
        {{"no matching function", "::Array(", "stagesim::dsl::V"},
         "An array's size is a C++ number. To size it at the launch, make it a Local<T> parameter."},
        {{"switch quantity not an integer"},
         "C++ cannot switch on a kernel value. Write If(x == 1) { } Else If(x == 2) { }."},
        {{"else", "without a previous"}, "Write If(c) { } Else { }, with no semicolon before Else."},
    };
    const std::size_t start = std::min(diagnostics.find("error: "), diagnostics.size());
    std::string error = diagnostics.substr(start, diagnostics.find('\n', start) - start);
    // GCC may quote the whole expression, with all its other operators, before the types.
    const std::size_t quotation = error.find(" in ");
    if (const std::size_t types = error.find(" (operand types"); quotation < types && types < error.size()) {
        error.erase(quotation, types - quotation);
    }
    const auto found = std::ranges::find_if(
        remedies, [&](const Remedy& remedy) { return has_in_order(error, remedy.parts); });
    return found == remedies.end() ? std::string_view() : found->advice;
}

} // namespace stagesim::tools::dsl_files
