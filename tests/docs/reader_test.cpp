// The test of the manual must be able to fail: these pages have faults planted in them.
#include "tests/docs/quote.hpp"
#include "tests/docs/reader.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

namespace stagesim::tests {
namespace {

std::string fenced(const std::string& language, const std::string& text) {
    return "```" + language + "\n" + text + "\n```\n";
}

/// Empty for a page without faults.
std::string complaints_about(const std::string& markdown) {
    std::string complaints;
    for (const std::string& fault : faults_of(parse_page(markdown))) {
        complaints += fault + "\n";
    }
    return complaints;
}

TEST_CASE("a quote may leave lines out only where it says so") {
    const auto misquoted = [](const std::string& quote, Indentation indentation = Indentation::counts) {
        const std::vector<std::string> original{"one", "  two", "three ", "one", "four"};
        return first_misquoted_line(lines_of(quote), original, indentation).value_or("nothing");
    };
    CHECK(misquoted("  two\nthree") == "nothing");
    CHECK(misquoted("one\nfour") == "nothing");
    CHECK(misquoted("one\n  ...\nthree\n...\nfour") == "nothing");
    CHECK(misquoted("one\ntwo", Indentation::is_ignored) == "nothing");

    CHECK(misquoted("one\ntwo") == "two");
    CHECK(misquoted("one\nthree") == "three");
    CHECK(misquoted("four\n...\nthree") == "three");
    CHECK(misquoted("four\n...\nfour") == "four");
    CHECK(misquoted("thr") == "thr");
}

TEST_CASE("quoted output is held to the last commands before it") {
    const std::string command = fenced("sh", "stagesim --version");
    const std::string version = Workspace().shell("stagesim --version").output;
    const std::string quote = fenced("text", lines_of(version).at(0));
    CHECK(complaints_about(command + quote).empty());

    CHECK_THAT(complaints_about(command + fenced("text", "stagesim 0")),
               StartsWith("line 4: the quote goes wrong"));
    CHECK_THAT(complaints_about(command + fenced("sh", "stagesim devices") + quote),
               ContainsSubstring("goes wrong"));
    CHECK_THAT(complaints_about(fenced("sh", "stagesim --version # exits 1")),
               ContainsSubstring("exits with 0"));
}

TEST_CASE("a fence goes unchecked only if the page gives a reason") {
    const std::string fence =
        GENERATE(fenced("", "output"), fenced("text", "output"), fenced("cpp", "int i;"),
                 fenced("sh", "make"), fenced("c", "// unused.cl"));
    CHECK(complaints_about("<!-- not run: a sketch -->\n" + fence).empty());

    const std::string above = GENERATE("", "<!-- not run -->\n", "<!-- not run: -->\n");
    CHECK_THAT(complaints_about(above + fence), ContainsSubstring("not run: REASON"));
}

TEST_CASE("one reason can stand for the later fences of a language") {
    const std::string reason = "<!-- diff fences are not run: another suite does that -->\n\n";
    CHECK(complaints_about(reason + fenced("diff", "-old") + fenced("diff", "+new")).empty());
    CHECK_THAT(complaints_about(reason + fenced("toml", "key = 1")),
               ContainsSubstring("nothing checks this"));
}

TEST_CASE("an excerpt is held to its file") {
    const std::string marker = "<!-- from tests/docs/page.hpp -->\n";
    CHECK(complaints_about(marker + fenced("cpp", "struct Page {")).empty());

    CHECK_THAT(complaints_about(marker + fenced("cpp", "struct Leaf {")), ContainsSubstring("goes wrong"));
    CHECK_THAT(complaints_about("<!-- from absent.cl -->\n" + fenced("c", "int first;")),
               ContainsSubstring("no file"));
}

TEST_CASE("code that does not compile is a fault") {
    CHECK_THAT(complaints_about(fenced("cpp", "#include <stagesim/absent.hpp>")),
               ContainsSubstring("exits with 1"));
}

} // namespace
} // namespace stagesim::tests
