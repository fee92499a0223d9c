#include "tools/lab/grading/verify.hpp"

#include "tools/lab/grading/parallel.hpp"
#include "tools/lab/marking/marker.hpp"

#include <fmt/core.h>

namespace stagesim::tools::lab {
namespace {

Verification verify_lab(const Lab& lab) {
    Verification result{lab.name};
    const auto demand = [&](bool holds, std::string fault) {
        if (!holds) {
            result.faults.push_back(std::move(fault));
        }
    };
    demand(exists(lab.folder / handout_name), fmt::format("It has no handout: write {}.\n", handout_name));
    demand(!lab.solutions().empty(), "It has no solution.cpp, solution.cl or solution.cu.\n");

    Lab as_handed_out = lab;
    std::erase_if(as_handed_out.rubric.cases, [](const Case& each) { return each.is_hidden; });
    const Verdict starter = Marker(as_handed_out).mark(lab.starter());
    demand(starter.refusal.empty(), fmt::format("Its starter cannot be run: {}\n", starter.refusal));
    demand(!starter.passes(), "Its starter passes already, so a student has nothing to do.\n");
    result.starter_fault = starter.first_reason();

    const Marker marker(lab);
    for (const std::filesystem::path& solution : lab.solutions()) {
        const Verdict verdict = marker.mark(solution);
        const std::string name = solution.filename();
        demand(verdict.passes(),
               fmt::format("Its {} does not pass.\n{}", name, verdict_text(verdict, false)));
    }
    return result;
}

} // namespace

std::vector<Verification> verify(const std::vector<Lab>& labs, unsigned jobs) {
    std::vector<Verification> results(labs.size());
    run_jobs(labs.size(), jobs, [&](std::size_t job) { results[job] = verify_lab(labs[job]); });
    return results;
}

} // namespace stagesim::tools::lab
