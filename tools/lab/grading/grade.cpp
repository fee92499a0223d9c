#include "tools/lab/grading/grade.hpp"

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
               ? parse_verdict(result.output)
               : answers::refuse_answer(lab, fmt::format("the kernel's run {}.\n{}",
                                                         sandbox::failure_text(result), result.errors));
}

/// An answer that was found, and the place for its verdict.
struct Job {
    const course::Lab* lab;
    std::filesystem::path answer;
    answers::Verdict* verdict;
};

/// Throws an Error that the student should read, unless there is exactly one.
std::filesystem::path answer_of(const Submission& submission, const course::Lab& lab, bool is_only_lab) {
    const std::vector<std::filesystem::path> answers = find_answers(submission, lab, is_only_lab);
    if (answers.empty()) {
        throw Error(fmt::format("no answer was handed in as {}/{}{}", lab.name, course::answer_stem,
                                lab.rubric.extensions.front()));
    }
    return choose_answer(lab, answers);
}

/// A missing compiler must not give the whole class nothing: so a starter is tried for each language in use.
void rehearse(const std::vector<Job>& jobs, const sandbox::Isolation& isolation) {
    std::set<std::filesystem::path> tried;
    for (const Job& job : jobs) {
        const std::filesystem::path starter = job.lab->starter(job.answer.extension().string());
        if (!tried.insert(starter.extension()).second) {
            continue;
        }
        if (const answers::Verdict verdict = run_worker(*job.lab, canonical(starter), isolation);
            !verdict.refusal.empty()) {
            throw Error(fmt::format("nothing was graded, since even {} cannot be run here: {}",
                                    starter.string(), verdict.refusal));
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

std::vector<Grade> grade(const std::vector<Submission>& submissions, const std::vector<course::Lab>& labs,
                         const sandbox::Isolation& isolation, unsigned at_once) {
    for (const course::Lab& lab : labs) {
        answers::Judge::check(lab);
    }
    std::vector<Grade> grades(submissions.size(), {.verdicts = std::vector<answers::Verdict>(labs.size())});
    std::vector<Job> jobs;
    for (std::size_t student = 0; student < submissions.size(); ++student) {
        grades[student].student = submissions[student].student;
        for (std::size_t position = 0; position < labs.size(); ++position) {
            const course::Lab& lab = labs[position];
            answers::Verdict& verdict = grades[student].verdicts[position];
            try {
                jobs.push_back({&lab, answer_of(submissions[student], lab, labs.size() == 1), &verdict});
            } catch (const std::runtime_error& error) {
                verdict = answers::refuse_answer(lab, error.what());
            }
        }
    }
    rehearse(jobs, isolation);
    run_jobs(jobs.size(), at_once, [&](std::size_t position) {
        const Job& job = jobs[position];
        *job.verdict = run_worker(*job.lab, job.answer, isolation);
    });
    return grades;
}

void mark_in_worker(const std::filesystem::path& lab, const std::filesystem::path& answer,
                    const sandbox::Isolation& isolation) {
    // It leads a process group of its own, which Ctrl-C does not reach.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    impose(sandbox::marking_caps);
    const auto load = [&](const std::filesystem::path& file, const std::string& name, unsigned cuda_target) {
        return load_untrusted_kernel(file, name, cuda_target, isolation);
    };
    console::print(verdict_json(answers::Judge(course::read_lab(lab)).mark(answer, load)));
}

} // namespace stagesim::tools::grading
