#pragma once

#include "tools/lab/course/course.hpp"

namespace stagesim::tools::grading {

/// Writes the zip that Gradescope builds an autograder from: its two scripts, this very program with its
/// headers and libraries, and the labs' rubrics and starters. It holds no solution.
void write_autograder(const std::filesystem::path& zip, const std::vector<course::Lab>& labs);

} // namespace stagesim::tools::grading
