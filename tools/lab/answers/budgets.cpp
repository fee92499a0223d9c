#include "tools/lab/answers/budgets.hpp"

#include "sim/inputs/formula.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <cmath>

namespace stagesim::tools::answers {
namespace {

/// A count may depend a little on the values, and a limit was chosen without a look at the twin's.
constexpr double leeway_of_twin = 1.25;

double limit_for(const std::string& formula, const Trial& trial) {
    return sim::inputs::evaluate_each(formula, {.numbers = trial.origin.numbers}, 1).front();
}

Criterion mark_budget(const course::Budget& budget, const Trial& trial, const Measured& measured,
                      double scale) {
    if (trial.is_twin) {
        scale *= budget.is_minimum ? 1 / leeway_of_twin : leeway_of_twin;
    }
    const auto meets = [&](const std::string& formula) {
        const double limit = limit_for(formula, trial) * scale;
        return budget.is_minimum ? measured.value >= limit : measured.value <= limit;
    };
    const auto limit_text = [&](const std::string& formula) {
        const double limit = limit_for(formula, trial) * scale;
        return budget.is_minimum ? fmt::format("at least {:.0f}", std::ceil(limit))
                                 : fmt::format("at most {:.0f}", std::floor(limit));
    };
    const bool is_met = meets(budget.full);
    const bool is_half_met = !budget.part.empty() && meets(budget.part);
    Criterion criterion{budget.count, is_met, is_met ? budget.marks : (is_half_met ? budget.marks / 2 : 0),
                        budget.marks};
    criterion.reason =
        trial.origin.is_hidden
            ? "Met on the inputs that you see, but not on other sizes or values."
            : fmt::format("{:.0f} {}; {} {}{}.", measured.value, find_count(budget.count).unit,
                          budget.marks > 0 ? "full marks need" : "speed counts only with",
                          limit_text(budget.full),
                          budget.part.empty() ? "" : ", half marks " + limit_text(budget.part));
    if (!is_met) {
        const bool has_blame = measured.worst && !trial.origin.is_hidden;
        criterion.detail =
            has_blame ? passage(fmt::format("{} Line {} costs most:", budget.advice, measured.worst->line),
                                measured.worst)
                      : passage(budget.advice);
    }
    return criterion;
}

double count_in(const TrialResult& result, const std::string& name) {
    if (!result.counts.contains(name)) {
        throw Error("a budget is relative to the lab's starter, which does not finish");
    }
    return result.counts.at(name).value;
}

} // namespace

bool holds_for(const course::Budget& budget, const Trial& trial, const Trial& first) {
    return budget.holds_for_every_case || trial.is_twin || &trial == &first;
}

void check_budget(const course::Budget& budget, const Trial& trial) {
    find_count(budget.count);
    limit_for(budget.full, trial);
    limit_for(budget.part.empty() ? budget.full : budget.part, trial);
}

std::vector<Criterion> mark_budgets(const std::vector<course::Budget>& budgets, std::span<const Trial> trials,
                                    std::span<const TrialResult> results,
                                    std::span<const TrialResult> of_starter) {
    std::vector<Criterion> criteria;
    for (const course::Budget& budget : budgets) {
        std::optional<Criterion> worst;
        for (std::size_t number = 0; number < trials.size(); ++number) {
            const Trial& trial = trials[number];
            if (!holds_for(budget, trial, trials.front())) {
                continue;
            }
            const auto measured = results[number].counts.find(budget.count);
            Criterion own = mark_budget(
                budget, trial, measured == results[number].counts.end() ? Measured{} : measured->second,
                budget.is_ratio ? count_in(of_starter[number], budget.count) : 1);
            if (!own.is_met && number > 0 && !trial.origin.is_hidden) {
                own.reason = fmt::format("With {}: {}", trial.name(), own.reason);
            }
            if (!worst || std::pair(own.marks, own.is_met) < std::pair(worst->marks, worst->is_met)) {
                worst = std::move(own);
            }
        }
        criteria.push_back(std::move(*worst));
    }
    const auto is_unmet_condition = [](const Criterion& criterion) {
        return criterion.most == 0 && !criterion.is_met;
    };
    if (std::ranges::any_of(criteria, is_unmet_condition)) {
        for (Criterion& criterion : criteria) {
            criterion.marks = 0;
        }
    }
    return criteria;
}

} // namespace stagesim::tools::answers
