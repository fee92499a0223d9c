#pragma once

#include "tools/lab/answers/verdict.hpp"
#include "tools/lab/sandbox/sandbox.hpp"
#include "tools/lab/submissions/class_list.hpp"
#include "tools/lab/submissions/matching.hpp"

namespace stagesim::tools::grading {

struct Grade {
    std::string student;
    /// One for each lab.
    std::vector<answers::Verdict> verdicts;
    /// The labs to which no file was an answer.
    std::set<std::string> unanswered;
    std::vector<submissions::PassedOver> passed_over;
    /// By lab, the Submission::participant of its answer.
    std::map<std::string, std::string> participants;

    double marks() const;
    double most() const;
};

/// Of several answers to a lab, the best counts. Each is marked by a `stagesim worker mark` of its own, so
/// none can harm another. `at_once` is 0 for all cores. Throws an Error, before anyone gets a mark, if the
/// fault lies with the course or the machine.
std::vector<Grade> grade(const std::vector<submissions::Submission>& submissions,
                         const std::vector<course::Lab>& course, const std::vector<course::Lab>& labs,
                         const sandbox::Isolation& isolation, unsigned at_once);

/// That worker: it prints the verdict as JSON.
void mark_in_worker(const std::filesystem::path& lab, const std::filesystem::path& answer,
                    const sandbox::Isolation& isolation);

} // namespace stagesim::tools::grading
