#pragma once

#include "tools/cli/flags/command.hpp"
#include "tools/lab/course/course.hpp"
#include "tools/lab/sandbox/sandbox.hpp"

// What `stagesim lab` and `stagesim grade` share.
namespace stagesim::tools::cli {

/// The flags --course and --lab.
struct CourseChoice {
    std::string folder;
    std::vector<std::string> labs;

    flags::FlagGroup flags();
    std::filesystem::path path() const;
    std::vector<course::Lab> read() const;
};

struct IsolationFlags {
    bool has_no_sandbox = false;
    std::optional<unsigned> user;
    std::vector<std::string> secrets;

    flags::FlagGroup flags();
    sandbox::Isolation isolation() const { return {!has_no_sandbox, user, {secrets.begin(), secrets.end()}}; }
};

flags::Flag jobs_flag(unsigned& jobs);

flags::Command new_lab_command();
flags::Command verify_lab_command();
flags::Command autograder_command();

} // namespace stagesim::tools::cli
