#pragma once

#include "tools/lab/answers/trial.hpp"
#include "tools/lab/answers/verdict.hpp"
#include "tools/lab/course/course.hpp"

#include <functional>

namespace stagesim::tools::answers {

/// Gives the kernel of a name in a file, or throws an Error.
using KernelLoader =
    std::function<Kernel(const std::filesystem::path& file, const std::string& name, unsigned cuda_target)>;

/// For the user's own files: it compiles them with the user's rights.
Kernel load_trusted_kernel(const std::filesystem::path& file, const std::string& name, unsigned cuda_target);

/// Throws an Error if there is no kernel of that name.
Kernel kernel_named(const std::vector<Kernel>& kernels, const std::string& name);

Verdict refuse_answer(const course::Lab& lab, std::string reason);

/// Marks answers to one lab. A fault of the lab is an Error; a fault of an answer is in its verdict.
class Judge {
public:
    explicit Judge(course::Lab lab);

    /// Throws an Error for whatever would keep the lab's answers from being marked.
    static void check(const course::Lab& lab);

    Verdict mark(const std::filesystem::path& answer, const KernelLoader& load = load_trusted_kernel) const;

    /// The whole report of the case that budgets measure.
    Report report(const std::filesystem::path& answer) const;

private:
    std::vector<TrialResult> run_trials(const std::filesystem::path& answer, const KernelLoader& load) const;
    std::vector<Criterion> mark_budgets(const Profile& profile) const;

    course::Lab lab_;
    std::vector<Trial> trials_;
};

} // namespace stagesim::tools::answers
