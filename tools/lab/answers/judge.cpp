#include "tools/lab/answers/judge.hpp"

#include "sim/timing/devices/device.hpp"
#include "tools/lab/answers/budgets.hpp"
#include "tools/lab/answers/hidden_range.hpp"
#include "tools/lab/answers/program_job.hpp"
#include "tools/lab/answers/stored_outputs.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::answers {
namespace {

Criterion all_or_nothing(std::string name, double most, bool is_met, std::string reason,
                         std::string detail = {}) {
    return {std::move(name), is_met, is_met ? most : 0, most, std::move(reason), std::move(detail)};
}

bool has_fault(const TrialResult& result) {
    return result.error || result.wrong_output;
}

Criterion mark_output(const course::Rubric& rubric, std::span<const Trial> trials,
                      std::span<const TrialResult> results) {
    for (std::size_t number = 0; number < results.size(); ++number) {
        if (const std::optional<Fault>& wrong = results[number].wrong_output) {
            return all_or_nothing("output", rubric.output_marks, false,
                                  fmt::format("With {}, {}.", trials[number].name(), wrong->summary),
                                  wrong->detail);
        }
    }
    return all_or_nothing("output", rubric.output_marks, true, "Right.");
}

/// A kernel that does nothing has no errors either, so these marks need the right output.
Criterion mark_errors(const course::Rubric& rubric, std::span<const Trial> trials,
                      std::span<const TrialResult> results, bool is_right) {
    for (std::size_t number = 0; number < results.size(); ++number) {
        if (const std::optional<Fault>& error = results[number].error) {
            return all_or_nothing("no errors", rubric.no_error_marks, false,
                                  fmt::format("With {}: {}.", trials[number].name(), error->summary),
                                  error->detail);
        }
    }
    return all_or_nothing("no errors", rubric.no_error_marks, is_right,
                          is_right ? "None found." : "None found, which counts once the output is right.");
}

/// With the first of each choice, to show a fault of the formulas before any answer is blamed for it.
void check_launches(const course::Rubric& rubric, const Trial& trial) {
    course::Numbers numbers = trial.origin.numbers;
    for (const course::Choice& choice : rubric.choices) {
        numbers[choice.name] = choice.allowed.front();
    }
    for (const course::LaunchRule& rule : rubric.launches) {
        launch_for(rule, numbers);
    }
}

} // namespace

Verdict refuse_answer(const course::Lab& lab, std::string reason) {
    return {.lab = lab.name, .refusal = std::move(reason), .most = lab.rubric.most_marks()};
}

Judge::Judge(course::Lab lab) : lab_(std::move(lab)) {
    try {
        prepare_trials();
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", (lab_.folder / course::rubric_name).string(), error.what()));
    }
}

void Judge::prepare_trials() {
    const course::Rubric& rubric = lab_.rubric;
    sim::devices::load_device(rubric.device);
    trials_ = make_trials(lab_);
    for (const Trial& trial : trials_) {
        visible_trials_ += trial.origin.is_hidden ? 0 : 1;
        check_launches(rubric, trial);
        if (!trial.origin.ranges.empty()) {
            require_verifiable(rubric, trial.origin);
        }
        for (const course::Budget& budget : rubric.budgets) {
            check_budget(budget, trial);
        }
    }
    if (!rubric.expects_as_solution()) {
        return;
    }
    if (lab_.solutions().empty()) {
        read_expected_outputs(lab_.folder, trials_, rubric.program_arguments.has_value());
    } else {
        Answer(lab_, lab_.solutions().front(), {}).take_as_solution(trials_);
    }
}

void Judge::write_marking_copy(const std::filesystem::path& folder, const std::string& rubric_text) const {
    course::write_file(folder / course::rubric_name, rubric_text);
    lab_.copy_marking_files(folder);
    write_expected_outputs(folder, trials_, lab_.rubric.program_arguments.has_value());
}

bool Judge::is_measured(const Trial& trial) const {
    return std::ranges::any_of(lab_.rubric.budgets, [&](const course::Budget& budget) {
        return holds_for(budget, trial, trials_.front());
    });
}

std::optional<Fault> Judge::hidden_fault(const Answer& answer, std::span<const TrialResult> results) const {
    const std::span hidden = results.subspan(visible_trials_);
    for (const auto member : {&TrialResult::error, &TrialResult::wrong_output}) {
        if (const auto failed = std::ranges::find_if(
                hidden, [&](const TrialResult& result) { return (result.*member).has_value(); });
            failed != hidden.end()) {
            return (*failed).*member;
        }
    }
    // The trials of one range follow each other.
    for (std::size_t number = visible_trials_; number < trials_.size(); ++number) {
        const auto& ranges = trials_[number].origin.ranges;
        const bool is_new =
            !ranges.empty() && (ranges != trials_[number - 1].origin.ranges ||
                                trials_[number].origin.seed != trials_[number - 1].origin.seed);
        if (std::optional<Fault> fault = is_new ? answer.verify_range(trials_[number]) : std::nullopt) {
            return fault;
        }
    }
    return std::nullopt;
}

std::vector<Criterion> Judge::budget_criteria(std::span<const TrialResult> results) const {
    if (std::ranges::any_of(lab_.rubric.budgets, &course::Budget::is_ratio) && starter_results_.empty()) {
        starter_results_ = Answer(lab_, lab_.starter(), {}).run(trials_, [this](const Trial& trial) {
            return is_measured(trial);
        });
    }
    return mark_budgets(lab_.rubric.budgets, trials_, results, starter_results_);
}

Verdict Judge::mark(const std::filesystem::path& file, const Workshop& workshop) const {
    const course::Rubric& rubric = lab_.rubric;
    std::optional<Answer> answer;
    std::vector<TrialResult> results;
    try {
        results = answer.emplace(lab_, file, workshop).run(trials_, [this](const Trial& trial) {
            return is_measured(trial);
        });
    } catch (const Error& error) {
        return refuse_answer(lab_, error.what());
    }
    const std::span visible = std::span(results).first(visible_trials_);
    const auto shown = std::ranges::find_if(visible, has_fault);
    Verdict verdict{.lab = lab_.name,
                    .criteria = {mark_output(rubric, trials_, visible)},
                    .most = rubric.most_marks(),
                    .printed = (shown == visible.end() ? visible.front() : *shown).printed};
    verdict.criteria.push_back(mark_errors(rubric, trials_, visible, verdict.passes()));
    if (visible_trials_ < trials_.size()) {
        const std::optional<Fault> fault = hidden_fault(*answer, results);
        verdict.criteria.push_back(
            all_or_nothing("hidden inputs", rubric.hidden_marks, !fault,
                           fault ? fmt::format("With other sizes and values: {}.", fault->discreet)
                                 : "Right, with no errors."));
    }
    if (verdict.passes()) {
        std::ranges::move(budget_criteria(results), std::back_inserter(verdict.criteria));
        return verdict;
    }
    for (const course::Budget& budget : rubric.budgets) {
        if (budget.marks > 0) {
            verdict.criteria.push_back(
                all_or_nothing(budget.count, budget.marks, false, "Counts once all above is right."));
        }
    }
    return verdict;
}

Report Judge::report(const std::filesystem::path& file, const Options& options) const {
    const Workshop workshop;
    const Answer answer(lab_, file, workshop);
    const std::vector<TrialResult> results =
        answer.run(std::span(trials_).first(visible_trials_), [](const Trial& /*trial*/) { return false; });
    const auto failed = std::ranges::find_if(results, has_fault);
    const Trial& trial = trials_[failed == results.end() ? 0 : failed - results.begin()];
    Report report = answer.report(trial, options);
    report.notes.push_back(fmt::format("This is lab {}, with {}.", lab_.name, trial.name()));
    return report;
}

} // namespace stagesim::tools::answers
