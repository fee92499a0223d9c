#pragma once

#include "tools/lab/answers/launches.hpp"
#include "tools/lab/answers/trial_result.hpp"
#include "tools/lab/answers/workshop.hpp"

#include <stagesim/session.hpp>

#include <functional>

namespace stagesim::tools::answers {

/// One file that answers a lab, or its starter or solution. Its members throw an Error if it cannot be run.
class Answer {
public:
    Answer(const course::Lab& lab, std::filesystem::path file, const Workshop& workshop);

    /// Counts are measured only where `measures` says so.
    std::vector<TrialResult> run(std::span<const Trial> trials,
                                 const std::function<bool(const Trial&)>& measures) const;
    /// Fills in what a trial expects to be as the solution gives it, from this answer's run.
    void take_as_solution(std::span<Trial> trials) const;
    /// The first error in any launch of a hidden case's ranges, for any contents.
    std::optional<Fault> verify_range(const Trial& sample) const;
    /// Of the launch that has the trial's first fault, or else of its first. A wrong output is among the
    /// findings.
    Report report(const Trial& trial, const Options& options) const;

    /// What the buffers hold when the launch with this number starts, which is not the first.
    Memory memory_before(const Trial& trial, std::size_t launch) const;

    /// The trial's, and those that the answer chose.
    course::Numbers numbers_for(const Trial& trial) const;

private:
    struct Run {
        Memory memory;
        /// Of the launches so far. They end after one that does not finish.
        std::vector<Report> reports;
    };

    /// The launch after which a run ends, and the findings to add to its report.
    struct Blame {
        std::size_t launch = 0;
        std::vector<Finding> findings;
    };

    const Kernel& kernel_of(const course::LaunchRule& rule) const;
    Run launch_all(const Trial& trial, Task task, const Options& options,
                   const std::optional<Blame>& last = {}) const;
    /// The last launch that can have written a wrong scalar, with the finding for it.
    std::optional<Blame> blame(const Trial& trial, const Memory& memory) const;
    TrialResult run_kernels(const Trial& trial, bool measures) const;
    std::vector<TrialResult> run_program(std::span<const Trial> trials) const;

    const course::Lab& lab_;
    std::filesystem::path file_;
    const Workshop& workshop_;
    /// In the order of Rubric::kernels.
    std::vector<Kernel> kernels_;
    course::Numbers choices_;
};

} // namespace stagesim::tools::answers
