#include "tools/lab/grading/grade.hpp"

#include "sim/inputs/text.hpp"
#include "tools/lab/answers/judge.hpp"
#include "tools/lab/grading/formats.hpp"
#include "tools/lab/grading/parallel.hpp"
#include "tools/lab/sandbox/caps.hpp"
#include "tools/lab/sandbox/untrusted.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/installation/installation.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <sys/prctl.h>

#include <csignal>
#include <numeric>
#include <set>

namespace stagesim::tools::grading {
namespace {

constexpr process::ProcessOptions marking_options{std::chrono::minutes(5), 8 * sandbox::megabyte};

answers::Verdict run_worker(const course::Lab& lab, const std::filesystem::path& answer,
                            const sandbox::Isolation& isolation) {
    std::vector<std::string> command{installation::this_program(), "worker", "mark", lab.folder,
                                     absolute(answer)};
    for (const std::filesystem::path& secret : isolation.secrets) {
        command.insert(command.end(), {"--hide", absolute(secret)});
    }
    if (!isolation.uses_sandbox) {
        command.emplace_back("--no-sandbox");
    }
    if (isolation.user) {
        command.insert(command.end(), {"--user", std::to_string(*isolation.user)});
    }
    const process::ProcessResult result = run_process(command, marking_options);
    return result.succeeded()
               ? parse_verdict(sim::report::Json::parse(result.output))
               : answers::refuse_answer(lab, fmt::format("the kernel's run {}.\n{}",
                                                         answers::failure_text(result), result.errors));
}

/// An answer that was found, and what it earns.
struct Job {
    const course::Lab* lab;
    submissions::HandedFile answer;
    answers::Verdict verdict;
};

/// A missing compiler must not give the whole class nothing: so a starter is tried for each language in use.
void rehearse(const std::vector<Job>& jobs, const sandbox::Isolation& isolation) {
    std::set<std::pair<std::filesystem::path, bool>> tried;
    for (const Job& job : jobs) {
        const std::filesystem::path starter = job.lab->starter(sim::inputs::extension_of(job.answer.name));
        if (!tried.emplace(starter.extension(), job.lab->rubric.program_arguments.has_value()).second) {
            continue;
        }
        if (const answers::Verdict verdict = run_worker(*job.lab, canonical(starter), isolation);
            !verdict.refusal.empty()) {
            throw Error(fmt::format("nothing was graded, since even {}'s {} cannot be run here: {}",
                                    job.lab->name, starter.filename().string(), verdict.refusal));
        }
    }
}

void require_secrecy(const std::vector<course::Lab>& course, const sandbox::Isolation& isolation) {
    std::vector<std::filesystem::path> secrets;
    for (const course::Lab& lab : course) {
        secrets.push_back(lab.folder / course::rubric_name);
        std::ranges::copy(lab.solutions(), std::back_inserter(secrets));
    }
    if (can_read_any(isolation, secrets)) {
        throw Error("nothing was graded, since an answer could read the rubrics and the solutions: this "
                    "system has no "
                    "Landlock to prevent that. Grade in a sandbox; or, as root, give --user a user who "
                    "cannot read the course");
    }
}

/// Where a rubric expects what the solution gives, that is worked out once, and a copy of the lab holds it.
course::Lab ready_for_marking(const course::Lab& lab, const std::filesystem::path& copies) {
    const answers::Judge judge(lab);
    if (!lab.rubric.expects_as_solution()) {
        return lab;
    }
    judge.write_marking_copy(copies / lab.name, sim::inputs::read_text(lab.folder / course::rubric_name));
    return course::read_lab(copies / lab.name);
}

answers::Verdict refuse_missing_answer(const course::Lab& lab,
                                       const std::vector<submissions::PassedOver>& passed_over) {
    constexpr std::size_t most_listed = 10;
    std::string reason = fmt::format("no answer was handed in as {}/{}{}", lab.name, course::answer_stem,
                                     lab.rubric.extensions.front());
    std::size_t listed = 0;
    for (const submissions::PassedOver& file : passed_over) {
        if (!file.is_expected && listed++ < most_listed) {
            reason += fmt::format("\n{} was passed over: {}.", file.name, file.reason);
        }
    }
    return answers::refuse_answer(lab, reason);
}

void take_best(std::span<const Job> jobs, Grade& grade) {
    const Job& best = *std::ranges::max_element(jobs, {}, [](const Job& job) { return job.verdict.marks(); });
    grade.verdicts.push_back(best.verdict);
    for (const Job& job : jobs) {
        if (&job != &best) {
            grade.passed_over.push_back(
                {job.answer.name,
                 fmt::format("{} earns as much or more for {}", best.answer.name.string(), job.lab->name)});
        }
    }
}

} // namespace

double Grade::marks() const {
    return std::accumulate(verdicts.begin(), verdicts.end(), 0.0,
                           [](double sum, const answers::Verdict& verdict) { return sum + verdict.marks(); });
}

double Grade::most() const {
    return std::accumulate(verdicts.begin(), verdicts.end(), 0.0,
                           [](double sum, const answers::Verdict& verdict) { return sum + verdict.most; });
}

std::vector<Grade> grade(const std::vector<submissions::Submission>& submissions,
                         const std::vector<course::Lab>& course, const std::vector<course::Lab>& labs,
                         const sandbox::Isolation& isolation, unsigned at_once) {
    const process::TemporaryDirectory copies;
    std::vector<course::Lab> ready;
    std::ranges::transform(labs, std::back_inserter(ready), [&](const course::Lab& lab) {
        return ready_for_marking(lab, copies.path() / "course");
    });
    require_secrecy(course, isolation);

    const submissions::Matcher matcher(course, labs);
    std::vector<submissions::Matches> matches;
    std::vector<Job> jobs;
    for (const submissions::Submission& submission : submissions) {
        matches.push_back(matcher.match(submission.files));
        for (std::size_t column = 0; column < labs.size(); ++column) {
            for (const submissions::HandedFile& answer : matches.back().answers[column]) {
                jobs.push_back({&ready[column], answer});
            }
        }
    }
    rehearse(jobs, isolation);
    run_jobs(jobs.size(), at_once, [&](std::size_t position) {
        Job& job = jobs[position];
        job.verdict = run_worker(*job.lab, job.answer.path, isolation);
    });

    std::vector<Grade> grades;
    std::span<const Job> done = jobs;
    for (std::size_t row = 0; row < submissions.size(); ++row) {
        Grade& own = grades.emplace_back(
            Grade{.student = submissions[row].student, .passed_over = matches[row].passed_over});
        for (std::size_t column = 0; column < labs.size(); ++column) {
            if (const std::size_t count = matches[row].answers[column].size(); count > 0) {
                take_best(done.first(count), own);
                done = done.subspan(count);
                own.participants[labs[column].name] = submissions[row].participant;
            } else {
                own.verdicts.push_back(refuse_missing_answer(labs[column], matches[row].passed_over));
                own.unanswered.insert(labs[column].name);
            }
        }
    }
    return grades;
}

void mark_in_worker(const std::filesystem::path& lab, const std::filesystem::path& answer,
                    const sandbox::Isolation& isolation) {
    // It leads a process group of its own, which Ctrl-C does not reach.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const course::Lab own = course::read_lab(lab);
    impose(own.rubric.program_arguments ? sandbox::program_marking_caps : sandbox::marking_caps);
    console::print(sim::report::json_text(
        verdict_json(answers::Judge(own).mark(answer, sandbox::IsolatedWorkshop(isolation)))));
}

} // namespace stagesim::tools::grading
