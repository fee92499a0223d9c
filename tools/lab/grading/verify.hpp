#pragma once

#include "tools/lab/course/course.hpp"

namespace stagesim::tools::grading {

struct Verification {
    std::string lab;
    /// Empty if the lab is sound.
    std::vector<std::string> faults;
};

/// Demands of each lab a handout, starters that run but fail where a student can see it, solutions that
/// pass, and mistakes that are marked as its rubric says. The labs are trusted.
std::vector<Verification> verify(const std::vector<course::Lab>& labs, unsigned jobs);

} // namespace stagesim::tools::grading
