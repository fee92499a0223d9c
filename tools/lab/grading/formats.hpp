#pragma once

#include "tools/lab/grading/grade.hpp"

namespace stagesim::tools::grading {

/// A row for each of at least one student, and a column for each lab.
std::string grades_csv(const std::vector<Grade>& grades);
/// What one student gets back.
std::string grade_report(const Grade& grade);
/// Gradescope's results.json, with a test for each lab.
std::string gradescope_json(const Grade& grade);

/// From a worker to the process that started it.
std::string verdict_json(const answers::Verdict& verdict);
answers::Verdict parse_verdict(std::string_view json);

} // namespace stagesim::tools::grading
