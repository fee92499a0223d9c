#pragma once

#include "sim/report/json.hpp"
#include "tools/lab/grading/grade.hpp"

namespace stagesim::tools::grading {

/// A row for each of at least one student, and a column for each lab.
std::string grades_csv(const std::vector<Grade>& grades);
/// What one student gets back.
std::string grade_report(const Grade& grade);
/// Gradescope's results.json, with a test for each lab.
std::string gradescope_json(const Grade& grade);

/// Every file that was handed in and earned no marks.
std::string passed_over_csv(const std::vector<Grade>& grades,
                            const std::vector<submissions::PassedOver>& of_nobody);

/// As a worker hands it to the process that started it, and as the grade book keeps it.
sim::report::Json verdict_json(const answers::Verdict& verdict);
answers::Verdict parse_verdict(const sim::report::Json& json);

} // namespace stagesim::tools::grading
