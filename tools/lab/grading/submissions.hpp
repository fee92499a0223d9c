#pragma once

#include "tools/lab/course/course.hpp"

namespace stagesim::tools::grading {

struct Submission {
    std::string student;
    /// A folder, or a single source file.
    std::filesystem::path path;
};

struct Class {
    /// One for each folder and source file, by name.
    std::vector<Submission> submissions;
    /// Such as archives, which may hold someone's work.
    std::vector<std::filesystem::path> other_files;
};

/// The folder for the grades may lie among the submissions. Throws an Error if there are none.
Class list_class(const std::filesystem::path& folder, const std::filesystem::path& grades);

/// The files that could answer a lab: LAB/kernel.EXT and LAB.EXT, at any modest depth. Where only one lab is
/// graded and there are none of those, kernel.EXT at the top, or else any source file there. No link to a
/// folder is followed.
std::vector<std::filesystem::path> find_answers(const Submission& submission, const course::Lab& lab,
                                                bool is_only_lab);

} // namespace stagesim::tools::grading
