#include "tools/lab/grading/verify.hpp"

#include "tools/lab/answers/judge.hpp"
#include "tools/lab/grading/parallel.hpp"

#include <fmt/format.h>

#include <sstream>

namespace stagesim::tools::grading {
namespace {

/// A verdict's lines are broken wherever they are full.
std::string on_one_line(const std::string& text) {
    std::istringstream words(text);
    std::string line;
    for (std::string word; words >> word;) {
        line += line.empty() ? word : " " + word;
    }
    return line;
}

Verification verify_lab(const course::Lab& lab) {
    Verification result{lab.name};
    const auto demand = [&](bool holds, std::string fault) {
        if (!holds) {
            result.faults.push_back(std::move(fault));
        }
    };
    demand(exists(lab.folder / course::handout_name),
           fmt::format("It has no handout: write {}.\n", course::handout_name));
    demand(!lab.starters().empty(), "It has no starter.cpp, starter.cl or starter.cu.\n");
    demand(!lab.solutions().empty(), "It has no solution.cpp, solution.cl or solution.cu.\n");

    const answers::Judge student_marker(lab.as_handed_out());
    for (const std::filesystem::path& starter : lab.starters()) {
        const answers::Verdict verdict = student_marker.mark(starter);
        const std::string name = starter.filename();
        demand(verdict.refusal.empty(), fmt::format("Its {} cannot be run: {}\n", name, verdict.refusal));
        demand(!verdict.passes(),
               fmt::format("Its {} passes already, so a student has nothing to do.\n", name));
    }

    const answers::Judge judge(lab);
    for (const std::filesystem::path& solution : lab.solutions()) {
        const answers::Verdict verdict = judge.mark(solution);
        const std::string name = solution.filename();
        demand(verdict.passes(),
               fmt::format("Its {} does not pass.\n{}", name, verdict_text(verdict, false)));
    }
    for (const course::Mistake& mistake : lab.rubric.mistakes) {
        const answers::Verdict verdict = judge.mark(mistake.file);
        const std::string text = verdict_text(verdict, false);
        const bool says_so = on_one_line(text).find(on_one_line(mistake.says)) != std::string::npos;
        demand(!verdict.passes() && verdict.marks() == mistake.marks && says_so,
               fmt::format("Its mistake {} should fail with {:g} marks and the words \"{}\".\n{}",
                           mistake.file.filename().string(), mistake.marks, mistake.says, text));
    }
    return result;
}

} // namespace

std::vector<Verification> verify(const std::vector<course::Lab>& labs, unsigned jobs) {
    std::vector<Verification> results(labs.size());
    run_jobs(labs.size(), jobs, [&](std::size_t job) { results[job] = verify_lab(labs[job]); });
    return results;
}

} // namespace stagesim::tools::grading
