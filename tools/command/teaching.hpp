#pragma once

#include "tools/flags/command.hpp"
#include "tools/lab/course/course.hpp"

// What `stagesim lab` and `stagesim grade` share.
namespace stagesim::tools {

/// The flags --course and --lab.
struct CourseChoice {
    std::string folder;
    std::vector<std::string> labs;

    FlagGroup flags();
    std::filesystem::path path() const;
    std::vector<lab::Lab> read() const;
};

Flag jobs_flag(unsigned& jobs);

Command new_lab_command();
Command verify_command();
Command autograder_command();

} // namespace stagesim::tools
