#pragma once

#include "tools/lab/grading/grade.hpp"

// An output folder keeps all that was graded into it, so that a course can be graded lab by lab.
namespace stagesim::tools::grading {

inline constexpr std::string_view table_name = "grades.csv";
/// The table and the reports are made from this.
inline constexpr std::string_view grade_book_name = "marks.json";

/// Empty for a new folder. Throws an Error if the table was edited, or has other labs than these and no book.
std::vector<Grade> read_grade_book(const std::filesystem::path& folder, const std::vector<course::Lab>& labs);

std::string grade_book_json(const std::vector<Grade>& grades);

/// A later verdict replaces an earlier one only where an answer was handed in. Each student gets one for each
/// lab.
std::vector<Grade> merged(const std::vector<Grade>& earlier, const std::vector<Grade>& later);

} // namespace stagesim::tools::grading
