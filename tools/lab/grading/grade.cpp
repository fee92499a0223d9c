#include "tools/lab/grading/grade.hpp"

#include "tools/console/console.hpp"
#include "tools/lab/grading/formats.hpp"
#include "tools/lab/grading/parallel.hpp"
#include "tools/lab/marking/marker.hpp"
#include "tools/lab/sandbox/caps.hpp"
#include "tools/lab/sandbox/untrusted.hpp"

#include <stagesim/error.hpp>

#include <fmt/core.h>

#include <sys/prctl.h>

#include <csignal>
#include <numeric>

namespace stagesim::tools::lab {
namespace {

constexpr ProcessOptions marking_options{std::chrono::minutes(5), 8 * megabyte};

Verdict run_worker(const Lab& lab, const std::filesystem::path& answer, const Isolation& isolation) {
    std::vector<std::string> command{this_program(), "worker", "mark", lab.folder, absolute(answer)};
    for (const std::filesystem::path& secret : isolation.secrets) {
        command.insert(command.end(), {"--hide", absolute(secret)});
    }
    if (!isolation.uses_sandbox) {
        command.emplace_back("--no-sandbox");
    }
    if (isolation.user) {
        command.insert(command.end(), {"--user", std::to_string(*isolation.user)});
    }
    const ProcessResult result = run_process(command, marking_options);
    return result.succeeded() ? parse_verdict(result.output)
                              : refuse_answer(lab, fmt::format("the kernel's run {}.\n{}",
                                                               failure_text(result), result.errors));
}

Verdict grade_lab(const Submission& submission, const Lab& lab, bool is_only_lab,
                  const Isolation& isolation) {
    std::filesystem::path answer;
    try {
        const std::vector<std::filesystem::path> answers = find_answers(submission, lab, is_only_lab);
        if (answers.empty()) {
            return refuse_answer(lab, fmt::format("no answer was handed in as {}/{}{}", lab.name, answer_stem,
                                                  lab.rubric.extensions.front()));
        }
        answer = choose_answer(lab, answers);
    } catch (const std::runtime_error& error) {
        return refuse_answer(lab, error.what());
    }
    return run_worker(lab, answer, isolation);
}

/// A missing compiler must not give the whole class nothing.
void rehearse(const std::vector<Lab>& labs, const Isolation& isolation) {
    for (const Lab& lab : labs) {
        const Marker checks_the_rubric(lab);
    }
    const Verdict verdict = run_worker(labs.front(), canonical(labs.front().starter()), isolation);
    if (!verdict.refusal.empty()) {
        throw Error(fmt::format("nothing was graded, since even the starter of {} cannot be run here: {}",
                                verdict.lab, verdict.refusal));
    }
}

} // namespace

double Grade::marks() const {
    return std::accumulate(verdicts.begin(), verdicts.end(), 0.0,
                           [](double sum, const Verdict& verdict) { return sum + verdict.marks(); });
}

double Grade::most() const {
    return std::accumulate(verdicts.begin(), verdicts.end(), 0.0,
                           [](double sum, const Verdict& verdict) { return sum + verdict.most; });
}

std::vector<Grade> grade(const std::vector<Submission>& submissions, const std::vector<Lab>& labs,
                         const Isolation& isolation, unsigned jobs) {
    rehearse(labs, isolation);
    std::vector<Grade> grades;
    grades.reserve(submissions.size());
    for (const Submission& submission : submissions) {
        grades.push_back({submission.student, std::vector<Verdict>(labs.size())});
    }
    run_jobs(submissions.size() * labs.size(), jobs, [&](std::size_t job) {
        const std::size_t student = job / labs.size();
        const std::size_t lab = job % labs.size();
        grades[student].verdicts[lab] =
            grade_lab(submissions[student], labs[lab], labs.size() == 1, isolation);
    });
    return grades;
}

void mark_in_worker(const std::filesystem::path& lab, const std::filesystem::path& answer,
                    const Isolation& isolation) {
    // It leads a process group of its own, which Ctrl-C does not reach.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    impose(marking_caps);
    const auto load = [&](const std::filesystem::path& file, const std::string& name) {
        return load_untrusted_kernel(file, name, isolation);
    };
    print(verdict_json(Marker(read_lab(lab)).mark(answer, load)));
}

} // namespace stagesim::tools::lab
