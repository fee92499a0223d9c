#include "sim/findings/kind.hpp"
#include "sim/inputs/text.hpp"
#include "tests/sim/checks/kernels.hpp"

#include <set>
#include <sstream>

namespace stagesim::checks_test {
namespace {

struct Twins {
    std::string kind;
    std::string failing;
    std::string mended;
};

std::vector<Twins> twins_in(const std::string& page) {
    std::vector<Twins> all;
    std::istringstream lines(page);
    std::string heading;
    bool is_in_diff = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("```")) {
            is_in_diff = line == "```diff";
            all.insert(all.end(), is_in_diff ? 1 : 0, {heading});
        } else if (is_in_diff) {
            all.back().failing += line.starts_with('+') ? "" : line.substr(1) + '\n';
            all.back().mended += line.starts_with('-') ? "" : line.substr(1) + '\n';
        } else if (line.starts_with("### ")) {
            heading = line.substr(line.find(' ') + 1);
        }
    }
    return all;
}

/// Those that a comment gives, as in "// --arg n=100".
Arguments arguments_in(const std::string& source) {
    Arguments arguments;
    std::istringstream words(source);
    for (std::string word; words >> word;) {
        if (word == "--arg" && words >> word) {
            arguments.emplace(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
        }
    }
    return arguments;
}

} // namespace

TEST_CASE("the manual shows each kind of finding with a failing kernel and its mended twin") {
    std::set<std::string> shown;
    for (const Twins& twins : twins_in(sim::inputs::read_text("docs/reference/findings.md"))) {
        INFO(twins.failing);
        const bool places_acks = (twins.failing + twins.mended).find("wait_ack") != std::string::npos;
        const Options options{.acks = places_acks ? Acks::manual : Acks::automatic};
        const Report failing = checked(twins.failing, arguments_in(twins.failing), options);
        REQUIRE_THAT(failing, HasFinding(twins.kind));
        CHECK(failing.findings.front().kind == twins.kind);
        const Report mended = checked(twins.mended, arguments_in(twins.mended), options);
        CHECK_THAT(mended, IsClean());
        CHECK(kinds_in(mended).empty());
        shown.insert(twins.kind);
    }
    for (const sim::findings::KindInfo& kind : sim::findings::kind_table) {
        using sim::findings::Origin;
        const bool is_found_by_check = kind.origin != Origin::device && kind.origin != Origin::budget &&
                                       kind.origin != Origin::host && kind.origin != Origin::reference;
        INFO(kind.name);
        CHECK(shown.contains(std::string(kind.name)) == is_found_by_check);
    }
}

} // namespace stagesim::checks_test
