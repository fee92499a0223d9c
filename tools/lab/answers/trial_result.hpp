#pragma once

#include "tools/lab/answers/counts.hpp"

#include <stagesim/report.hpp>

namespace stagesim::tools::answers {

/// A fault, in the words for each reader.
struct Fault {
    /// For a visible input: "out[0] is 5, and should be 7".
    std::string summary;
    /// For a hidden one. It names lines of the answer, but no size, index or value.
    std::string discreet;
    /// Printable lines that quote the source.
    std::string detail;
};

/// What came of running an answer on one input.
struct TrialResult {
    std::optional<Fault> error;
    std::optional<Fault> wrong_output;
    /// Those that the rubric's budgets name, if they were measured.
    std::map<std::string, Measured> counts;
    std::string printed;
};

/// The report's first error, apart from a wrong output.
std::optional<Fault> first_error(const Report& report);

/// A paragraph, perhaps with a quoted line below it.
std::string passage(const std::string& text, const std::optional<FindingLocation>& place = std::nullopt);

/// From the worker that runs a whole program to the process that started it.
std::string results_json(const std::vector<TrialResult>& results);
/// Throws an Error for any other text.
std::vector<TrialResult> parse_results(std::string_view json);

} // namespace stagesim::tools::answers
