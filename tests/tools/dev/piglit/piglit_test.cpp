#include "tests/support/catch.hpp"
#include "tools/dev/piglit/run_tests.hpp"

TEST_CASE("a piglit test is judged by its values, within its own tolerance") {
    using namespace stagesim::tools::piglit;
    const TestFile file = read_test_file("tests/tools/dev/piglit/verdicts.cl");
    REQUIRE(file.tests.size() == 4);
    const Verdict verdict = run_tests(file);
    CHECK(verdict.failures ==
          std::vector<std::string>{"two ulps off: value 1 of argument 0 is 1, not 1.00000024"});
    CHECK(verdict.findings == std::set<std::string>{"out-of-bounds at line 33"});
}
