#pragma once

#include "tools/dev/piglit/test_file.hpp"

#include <set>

namespace stagesim::tools::piglit {

struct Verdict {
    /// A line for each test that could not run or gave a wrong value. Findings fail no test.
    std::vector<std::string> failures;
    /// The errors that the checker reported, each with its line.
    std::set<std::string> findings;
};

Verdict run_tests(const TestFile& file);

} // namespace stagesim::tools::piglit
