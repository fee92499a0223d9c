#pragma once

#include "tools/lab/submissions/handed_files.hpp"

namespace stagesim::tools::submissions {

struct Submission {
    std::string student;
    HandedFiles files;
    /// Moodle's number for the student in this assignment, or empty.
    std::string participant{};
};

struct Class {
    /// In the order of the students' names.
    std::vector<Submission> submissions;
    /// Those that belong to no student.
    std::vector<PassedOver> other_files;
};

/// Reads a folder or a zip that has a folder, a zip or a source file for each student, or that is a download
/// from Canvas or Moodle. The folder for the grades may lie among the submissions. Throws an Error if there
/// are none.
Class list_class(const std::filesystem::path& path, const std::filesystem::path& grades, Unpacker& unpacker);

} // namespace stagesim::tools::submissions
