#pragma once

#include "tools/lab/course/course.hpp"

namespace stagesim::tools::lab {

struct Submission {
    std::string student;
    /// A folder, or a single source file.
    std::filesystem::path path;
};

/// One for each folder and source file in the folder, by name. Throws an Error if there are none.
std::vector<Submission> list_submissions(const std::filesystem::path& folder);

/// The files that could answer a lab: LAB/kernel.EXT and LAB.EXT, at any modest depth. Where only one lab is
/// graded and there are none of those, kernel.EXT at the top, or else any source file there. No link to a
/// folder is followed.
std::vector<std::filesystem::path> find_answers(const Submission& submission, const Lab& lab,
                                                bool is_only_lab);

} // namespace stagesim::tools::lab
