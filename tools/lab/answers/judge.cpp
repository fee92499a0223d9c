#include "tools/lab/answers/judge.hpp"

#include "isa/program/program.hpp"
#include "sim/inputs/text.hpp"
#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"
#include "sim/timing/devices/device.hpp"
#include "tools/lab/answers/counts.hpp"
#include "tools/support/dsl_files/record_file.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace stagesim::tools::answers {
namespace {

namespace fs = std::filesystem;

Criterion all_or_nothing(std::string name, double most, bool is_met, std::string reason,
                         std::string detail = {}) {
    return {std::move(name), is_met, is_met ? most : 0, most, std::move(reason), std::move(detail)};
}

std::string passage(const std::string& text, const std::optional<FindingLocation>& place) {
    sim::report::Terminal out(false);
    out.wrap(text);
    if (place) {
        sim::report::quote_line(out, place->line, sim::inputs::trim(place->source));
    }
    return out.text();
}

/// "data-race on lines 12, 14"
std::string first_error_text(const Report& report) {
    const Finding& finding = report.findings.at(0);
    std::vector<unsigned> lines;
    for (const FindingLocation& place : finding.locations) {
        if (std::ranges::count(lines, place.line) == 0) {
            lines.push_back(place.line);
        }
    }
    return lines.empty() ? finding.kind
                         : fmt::format("{} on line{} {}", finding.kind, lines.size() > 1 ? "s" : "",
                                       fmt::join(lines, ", "));
}

/// A trial with what came of it.
struct Attempt {
    const Trial* trial;
    const TrialResult* result;

    bool is_right() const { return result->is_right(); }
    bool is_clean() const { return result->report.count(Severity::error) == 0; }
};

Criterion mark_output(const course::Rubric& rubric, const std::vector<Attempt>& attempts) {
    const auto failed = std::ranges::find_if_not(attempts, &Attempt::is_right);
    if (failed == attempts.end()) {
        return all_or_nothing("output", rubric.output_marks, true, "Right.");
    }
    const std::string input = failed->trial->name();
    const std::optional<WrongElement>& wrong = failed->result->first_wrong;
    if (!wrong) {
        return all_or_nothing("output", rubric.output_marks, false,
                              fmt::format("With {}, the kernel does not finish.", input));
    }
    const std::string reason = fmt::format("With {}, {} is {:.10g}, and should be {:.10g}.", input,
                                           wrong->element, wrong->actual, wrong->expected);
    const std::string first = fmt::format("{} is the first of {}.", wrong->element,
                                          sim::report::counted(wrong->count, "wrong element"));
    const std::string detail = wrong->writer.empty()
                                   ? passage(first + " Nothing wrote it.", std::nullopt)
                                   : passage(fmt::format("{} It was written by {}, on line {}:", first,
                                                         wrong->writer, wrong->place.line),
                                             wrong->place);
    return all_or_nothing("output", rubric.output_marks, false, reason, detail);
}

/// A kernel that does nothing has no errors either, so these marks need the right output.
Criterion mark_errors(const course::Rubric& rubric, const std::vector<Attempt>& attempts, bool is_right) {
    const auto failed = std::ranges::find_if_not(attempts, &Attempt::is_clean);
    if (failed == attempts.end()) {
        return all_or_nothing("no errors", rubric.no_error_marks, is_right,
                              is_right ? "None found."
                                       : "None found, which counts once the output is right.");
    }
    const Report& report = failed->result->report;
    sim::report::Terminal out(false);
    sim::report::write_findings(out, {.findings = {report.findings.front()}}, {});
    std::string reason = fmt::format("With {}: {}", failed->trial->name(), first_error_text(report));
    if (const std::size_t others = report.count(Severity::error) - 1; others > 0) {
        reason += fmt::format(", and {}", sim::report::counted(others, "more error"));
    }
    return all_or_nothing("no errors", rubric.no_error_marks, false, reason + ".",
                          std::string(sim::inputs::trim(out.text())) + "\n");
}

/// It names lines of the answer, but no size, index or value.
Criterion mark_hidden(const course::Rubric& rubric, const std::vector<Attempt>& attempts) {
    std::string fault;
    if (const auto unclean = std::ranges::find_if_not(attempts, &Attempt::is_clean);
        unclean != attempts.end()) {
        fault = first_error_text(unclean->result->report);
    } else if (const auto wrong = std::ranges::find_if_not(attempts, &Attempt::is_right);
               wrong != attempts.end()) {
        const unsigned line = wrong->result->first_wrong.value_or(WrongElement{}).place.line;
        fault = line == 0 ? "an element that nothing wrote" : fmt::format("a wrong value from line {}", line);
    }
    return all_or_nothing("hidden inputs", rubric.hidden_marks, fault.empty(),
                          fault.empty() ? "Right, with no errors."
                                        : fmt::format("With other sizes and values: {}.", fault));
}

Criterion mark_budget(const course::Budget& budget, const Profile& profile, double scale) {
    const Count& count = find_count(budget.count);
    const Measured measured = measure(count, profile);
    const auto meets = [&](double limit) {
        return budget.is_minimum ? measured.value >= limit * scale : measured.value <= limit * scale;
    };
    const auto limit_text = [&](double limit) {
        return fmt::format("{} {:.0f}", budget.is_minimum ? "at least" : "at most",
                           budget.is_minimum ? std::ceil(limit * scale) : std::floor(limit * scale));
    };
    std::string reason =
        fmt::format("{:.0f} {}; {} {}", measured.value, count.unit,
                    budget.marks > 0 ? "full marks need" : "speed counts only with", limit_text(budget.full));
    reason += budget.part ? fmt::format(", half marks {}.", limit_text(*budget.part)) : ".";
    Criterion criterion = all_or_nothing(budget.count, budget.marks, meets(budget.full), reason);
    if (!criterion.is_met) {
        criterion.marks = budget.part && meets(*budget.part) ? budget.marks / 2 : 0;
        const std::string blame =
            measured.worst ? fmt::format(" Line {} costs most:", measured.worst->line) : "";
        criterion.detail = passage(budget.advice + blame, measured.worst);
    }
    return criterion;
}

/// A DSL file could otherwise ask for CUDA's rules, which forgive more.
Kernel under_rules_of_language(const Kernel& kernel, const fs::path& file) {
    isa::Program program = kernel.program();
    program.rules = file.extension() == ".cu" ? isa::Rules::cuda : isa::Rules::opencl;
    return Kernel(std::move(program));
}

void refuse_forbidden(const course::Rubric& rubric, const isa::Program& program) {
    for (const isa::Instruction* instruction : isa::flatten(program)) {
        const std::string_view name = info(instruction->opcode).name;
        if (std::ranges::count(rubric.forbidden, name) > 0) {
            throw Error(fmt::format("line {} uses {}, and this lab is to be done without it",
                                    program.locations[instruction->location].line, name));
        }
    }
}

Kernel load_answer(const course::Rubric& rubric, const fs::path& answer, const KernelLoader& load) {
    if (std::ranges::count(rubric.extensions, answer.extension().string()) == 0) {
        throw Error(fmt::format("this lab takes no {} file: answer in {}", answer.extension().string(),
                                fmt::join(rubric.extensions, " or ")));
    }
    const unsigned target = sim::devices::cuda_target(sim::devices::load_device(rubric.device));
    Kernel kernel = under_rules_of_language(load(answer, rubric.kernel, target), answer);
    refuse_forbidden(rubric, kernel.program());
    return kernel;
}

} // namespace

Kernel kernel_named(const std::vector<Kernel>& kernels, const std::string& name) {
    const auto found = std::ranges::find(kernels, name, &Kernel::name);
    if (found == kernels.end()) {
        throw Error(fmt::format("the file has no kernel named '{}': keep the starter's name", name));
    }
    return *found;
}

Kernel load_trusted_kernel(const fs::path& file, const std::string& name, unsigned cuda_target) {
    return file.extension() == ".cpp"
               ? kernel_named(dsl_files::record_file(file).kernels(), name)
               : import_kernel(file, {.kernel = name, .compute_capability = cuda_target});
}

Verdict refuse_answer(const course::Lab& lab, std::string reason) {
    return {.lab = lab.name, .refusal = std::move(reason), .most = lab.rubric.most_marks()};
}

Judge::Judge(course::Lab lab) : lab_(std::move(lab)) {
    try {
        sim::devices::load_device(lab_.rubric.device);
        for (const course::Budget& budget : lab_.rubric.budgets) {
            find_count(budget.count);
        }
        for (const course::Case& origin : lab_.rubric.cases) {
            trials_.push_back(make_trial(lab_.rubric, origin));
        }
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", (lab_.folder / course::rubric_name).string(), error.what()));
    }
}

void Judge::check(const course::Lab& lab) {
    const Judge works_out_the_formulas(lab);
    lab.starter();
}

Verdict Judge::mark(const fs::path& answer, const KernelLoader& load) const {
    const course::Rubric& rubric = lab_.rubric;
    std::vector<TrialResult> results;
    try {
        results = run_trials(answer, load);
    } catch (const Error& error) {
        return refuse_answer(lab_, error.what());
    }
    std::vector<Attempt> visible;
    std::vector<Attempt> hidden;
    for (std::size_t position = 0; position < trials_.size(); ++position) {
        (trials_[position].origin.is_hidden ? hidden : visible)
            .push_back({&trials_[position], &results[position]});
    }
    Verdict verdict{
        .lab = lab_.name, .criteria = {mark_output(rubric, visible)}, .most = rubric.most_marks()};
    verdict.criteria.push_back(mark_errors(rubric, visible, verdict.passes()));
    if (!hidden.empty()) {
        verdict.criteria.push_back(mark_hidden(rubric, hidden));
    }
    if (verdict.passes() && results.front().report.profile) {
        std::ranges::move(mark_budgets(*results.front().report.profile),
                          std::back_inserter(verdict.criteria));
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

Report Judge::report(const fs::path& answer) const {
    return run_trial(lab_.rubric, trials_.front(), load_answer(lab_.rubric, answer, load_trusted_kernel),
                     true)
        .report;
}

std::vector<TrialResult> Judge::run_trials(const fs::path& answer, const KernelLoader& load) const {
    const Kernel kernel = load_answer(lab_.rubric, answer, load);
    std::vector<TrialResult> results;
    for (const Trial& trial : trials_) {
        try {
            results.push_back(
                run_trial(lab_.rubric, trial, kernel, results.empty() && !lab_.rubric.budgets.empty()));
        } catch (const Error&) {
            if (!trial.origin.is_hidden) {
                throw;
            }
            // The message could give a size away.
            results.push_back(
                {.report = {.finished = false, .findings = {{.kind = "the kernel cannot be launched"}}}});
        }
    }
    return results;
}

std::vector<Criterion> Judge::mark_budgets(const Profile& profile) const {
    const std::vector<course::Budget>& budgets = lab_.rubric.budgets;
    std::optional<Profile> starter;
    if (std::ranges::any_of(budgets, &course::Budget::is_ratio)) {
        starter = report(lab_.starter()).profile;
        if (!starter) {
            throw Error(
                fmt::format("a budget of {} is relative to its starter, which does not finish", lab_.name));
        }
    }
    std::vector<Criterion> criteria;
    bool meets_conditions = true;
    for (const course::Budget& budget : budgets) {
        const double scale = budget.is_ratio ? measure(find_count(budget.count), *starter).value : 1;
        criteria.push_back(mark_budget(budget, profile, scale));
        meets_conditions = meets_conditions && (budget.marks > 0 || criteria.back().is_met);
    }
    for (Criterion& criterion : criteria) {
        criterion.marks = meets_conditions ? criterion.marks : 0;
    }
    return criteria;
}

} // namespace stagesim::tools::answers
