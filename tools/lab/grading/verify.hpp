#pragma once

#include "tools/lab/course/course.hpp"

namespace stagesim::tools::lab {

struct Verification {
    std::string lab;
    /// What a student is told first.
    std::string starter_fault;
    /// Empty if the lab is sound.
    std::vector<std::string> faults;
};

/// Demands of each lab a handout, a starter that runs but fails where a student can see it, and solutions
/// that all pass. The labs are trusted.
std::vector<Verification> verify(const std::vector<Lab>& labs, unsigned jobs);

} // namespace stagesim::tools::lab
