#pragma once

#include "tools/lab/answers/answer.hpp"
#include "tools/lab/answers/verdict.hpp"

namespace stagesim::tools::answers {

Verdict refuse_answer(const course::Lab& lab, std::string reason);

/// Marks answers to one lab. A fault of the lab is an Error; a fault of an answer is in its verdict.
class Judge {
public:
    /// Throws an Error for whatever would keep the lab's answers from being marked.
    explicit Judge(course::Lab lab);

    Verdict mark(const std::filesystem::path& file, const Workshop& workshop = {}) const;

    /// The whole report of the first visible input on which the answer fails, or else of the first.
    Report report(const std::filesystem::path& file, const Options& options) const;

    /// Writes a folder in which answers can be marked, and which holds no solution.
    void write_marking_copy(const std::filesystem::path& folder, const std::string& rubric_text) const;

    const Trial& first_trial() const { return trials_.front(); }

private:
    void prepare_trials();
    bool is_measured(const Trial& trial) const;
    std::optional<Fault> hidden_fault(const Answer& answer, std::span<const TrialResult> results) const;
    std::vector<Criterion> budget_criteria(std::span<const TrialResult> results) const;

    course::Lab lab_;
    std::vector<Trial> trials_;
    std::size_t visible_trials_ = 0;
    /// Worked out when a budget first needs them.
    mutable std::vector<TrialResult> starter_results_;
};

} // namespace stagesim::tools::answers
