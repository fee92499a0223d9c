#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace stagesim::tools::course {

/// What a student's folder remembers of one lab.
struct LabProgress {
    /// Of the answer that was last checked; empty if none was.
    std::string digest;
    double marks = 0;
    bool passed = false;
    std::size_t hints_shown = 0;
};

/// By the lab's name.
using Progress = std::map<std::string, LabProgress>;

/// The file's format is also that of the student's folder as a whole.
Progress read_progress(const std::filesystem::path& path);
void write_progress(const std::filesystem::path& path, const Progress& progress);

} // namespace stagesim::tools::course
