#include "tools/lab/answers/answer.hpp"

#include "sim/inputs/text.hpp"
#include "sim/session/simulate.hpp"
#include "tools/lab/answers/choices.hpp"
#include "tools/lab/answers/hidden_range.hpp"
#include "tools/lab/answers/program_job.hpp"
#include "tools/lab/answers/wrong_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::tools::answers {
namespace {

/// A DSL file could otherwise ask for CUDA's rules, which forgive more.
Kernel under_rules_of_language(const Kernel& kernel, const std::string& extension) {
    if (extension != ".cpp") {
        return kernel;
    }
    isa::Program program = kernel.program();
    program.rules = isa::Rules::opencl;
    return Kernel(std::move(program));
}

} // namespace

Answer::Answer(const course::Lab& lab, std::filesystem::path file, const Workshop& workshop)
    : lab_(lab), file_(std::move(file)), workshop_(workshop) {
    const course::Rubric& rubric = lab.rubric;
    const std::string extension = sim::inputs::extension_of(file_);
    if (std::ranges::count(rubric.extensions, extension) == 0) {
        throw Error(fmt::format("this lab takes no {} file: answer in {}", extension,
                                fmt::join(rubric.extensions, " or ")));
    }
    if (rubric.program_arguments) {
        return;
    }
    for (const Kernel& kernel :
         workshop.compile(lab, file_, sim::devices::cuda_target(sim::devices::load_device(rubric.device)))) {
        kernels_.push_back(under_rules_of_language(kernel, extension));
        refuse_forbidden(rubric.forbidden, kernel.program());
    }
    choices_ = read_choices(rubric, file_);
}

course::Numbers Answer::numbers_for(const Trial& trial) const {
    course::Numbers numbers = trial.origin.numbers;
    numbers.insert(choices_.begin(), choices_.end());
    return numbers;
}

const Kernel& Answer::kernel_of(const course::LaunchRule& rule) const {
    const std::vector<std::string> names = lab_.rubric.kernels();
    return kernels_[std::ranges::find(names, rule.kernel) - names.begin()];
}

Answer::Run Answer::launch_all(const Trial& trial, Task task, const Options& options,
                               const std::optional<Blame>& last) const {
    Run run{initial_memory(trial)};
    const course::Numbers numbers = numbers_for(trial);
    // The kernels of one file share its variables.
    const auto context = std::make_shared<sim::launch::Context>();
    for (const course::LaunchRule& rule : lab_.rubric.launches) {
        const isa::Program& program = kernel_of(rule).program();
        sim::session::PreparedKernel kernel(kernel_of(rule), options);
        sim::inputs::Inputs inputs(program, launch_for(rule, numbers),
                                   arguments_for(rule, program, trial, numbers, run.memory), options.limits,
                                   nullptr, context);
        const bool is_last = last && last->launch == run.reports.size();
        const sim::session::OutputJudge plant = [&](const Report& /*report*/) {
            return last->findings;
        };
        const Report& report =
            run.reports.emplace_back(simulate(task, kernel, inputs, {}, is_last ? plant : nullptr));
        if (!report.device_refusal.empty()) {
            throw Error(report.device_refusal);
        }
        if (!report.finished || is_last) {
            break;
        }
        inputs.keep_variables();
    }
    return run;
}

Memory Answer::memory_before(const Trial& trial, std::size_t launch) const {
    return launch_all(trial, Task::check, lab_options(lab_.rubric), Blame{launch - 1}).memory;
}

std::optional<Answer::Blame> Answer::blame(const Trial& trial, const Memory& memory) const {
    const std::optional<WrongScalar> wrong = find_wrong_scalar(trial, memory);
    if (!wrong) {
        return std::nullopt;
    }
    const std::string& buffer = trial.buffers[wrong->buffer].rule.name;
    const std::vector<course::LaunchRule>& launches = lab_.rubric.launches;
    for (std::size_t number = launches.size(); number-- > 0;) {
        for (const isa::Parameter& parameter : kernel_of(launches[number]).program().parameters) {
            if (source_of(launches[number], parameter.name) != buffer) {
                continue;
            }
            const Blame planted{number, {finding_for(trial, memory, *wrong, parameter.name)}};
            const std::vector<Finding> findings =
                launch_all(trial, Task::check, lab_options(lab_.rubric), planted).reports.back().findings;
            const auto named = std::ranges::find(findings, planted.findings.front().kind, &Finding::kind);
            if (named != findings.end() && !named->locations.empty()) {
                return Blame{number, {*named}};
            }
        }
    }
    return Blame{launches.size() - 1, {finding_for(trial, memory, *wrong, buffer)}};
}

TrialResult Answer::run_kernels(const Trial& trial, bool measures) const {
    const Run run = launch_all(trial, measures ? Task::run : Task::check, lab_options(lab_.rubric));
    TrialResult result;
    for (const Report& report : run.reports) {
        result.error = result.error ? result.error : first_error(report);
        result.printed += report.printed;
        for (const course::Budget& budget :
             report.profile ? lab_.rubric.budgets : std::vector<course::Budget>()) {
            result.counts.try_emplace(budget.count);
        }
        for (auto& [name, measured] : result.counts) {
            add_launches(find_count(name), report, 1, measured);
        }
    }
    if (!run.reports.back().finished) {
        result.wrong_output = {"the kernel does not finish", "the kernel does not finish"};
    } else if (const auto blamed = blame(trial, run.memory)) {
        result.wrong_output = describe_wrong_scalar(trial, run.memory, *find_wrong_scalar(trial, run.memory),
                                                    blamed->findings.front());
    }
    return result;
}

std::vector<TrialResult> Answer::run_program(std::span<const Trial> trials) const {
    const ProgramJob job = job_for(lab_, trials);
    std::vector<TrialResult> results =
        parse_results(workshop_.run_worker(lab_, file_, {"program", "--", job_json(job)}));
    results.resize(trials.size(),
                   {.wrong_output = Fault{"the program was not run", "the program was not run"}});
    return results;
}

std::vector<TrialResult> Answer::run(std::span<const Trial> trials,
                                     const std::function<bool(const Trial&)>& measures) const {
    if (lab_.rubric.program_arguments) {
        std::vector<TrialResult> results = run_program(trials);
        for (std::size_t number = 0; number < trials.size(); ++number) {
            std::optional<Fault>& wrong = results[number].wrong_output;
            wrong = wrong ? wrong : compare_printed(results[number].printed, trials[number].expected_output);
        }
        return results;
    }
    std::vector<TrialResult> results;
    for (const Trial& trial : trials) {
        try {
            results.push_back(run_kernels(trial, measures(trial)));
        } catch (const Error&) {
            if (!trial.origin.is_hidden) {
                throw;
            }
            // The message could give a size away.
            results.push_back({.error = Fault{.discreet = "the kernel cannot be launched"}});
        }
    }
    return results;
}

void Answer::take_as_solution(std::span<Trial> trials) const {
    const auto require_clean = [&](const Trial& trial, const std::optional<Fault>& fault) {
        if (fault) {
            throw Error(fmt::format("{} is to give the expected output, but with {}: {}",
                                    file_.filename().string(), trial.name(), fault->summary));
        }
    };
    const std::vector<TrialResult> printed =
        lab_.rubric.program_arguments ? run_program(trials) : std::vector<TrialResult>();
    for (std::size_t number = 0; number < printed.size(); ++number) {
        require_clean(trials[number],
                      printed[number].error ? printed[number].error : printed[number].wrong_output);
        trials[number].expected_output = printed[number].printed;
    }
    for (Trial& trial : trials.first(printed.empty() ? trials.size() : 0)) {
        const Run run = launch_all(trial, Task::check, lab_options(lab_.rubric));
        for (const Report& report : run.reports) {
            require_clean(trial, first_error(report));
        }
        for (std::size_t position = 0; position < run.memory.size(); ++position) {
            if (TrialBuffer& buffer = trial.buffers[position]; buffer.rule.expected == course::as_solution) {
                buffer.expected = run.memory[position];
            }
        }
    }
}

std::optional<Fault> Answer::verify_range(const Trial& sample) const {
    try {
        return first_error(verify_hidden_range(lab_.rubric, kernels_.front(), sample, numbers_for(sample)));
    } catch (const Error&) {
        return Fault{.discreet = "the kernel cannot be launched"};
    }
}

Report Answer::report(const Trial& trial, const Options& options) const {
    if (lab_.rubric.program_arguments) {
        throw Error(fmt::format("this lab is a whole program: for its report, run 'stagesim exec {} "
                                "--profile', with any other sources and --html",
                                file_.filename().string()));
    }
    const Run plain = launch_all(trial, Task::check, lab_options(lab_.rubric));
    const auto is_faulty = [](const Report& report) {
        return report.count(Severity::error) != 0;
    };
    std::optional planted = plain.reports.back().finished ? blame(trial, plain.memory) : std::nullopt;
    if (planted) {
        // The report names the writer itself.
        Finding& finding = planted->findings.front();
        finding = finding_for(trial, plain.memory, *find_wrong_scalar(trial, plain.memory),
                              finding.witness.element->array);
    }
    const Run run = launch_all(trial, Task::run, options, planted);
    const auto faulty = std::ranges::find_if(run.reports, is_faulty);
    return faulty == run.reports.end() ? run.reports.front() : *faulty;
}

} // namespace stagesim::tools::answers
