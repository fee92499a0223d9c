#pragma once

#include "tools/lab/course/course.hpp"
#include "tools/support/process/process.hpp"

#include <stagesim/module.hpp>

namespace stagesim::tools::answers {

/// Where answers are compiled, and whole programs run. This one has the user's own rights, for the user's own
/// files. Its members throw an Error with the reason why an answer cannot be used.
class Workshop {
public:
    virtual ~Workshop() = default;

    /// The rubric's kernels, in their order.
    virtual std::vector<Kernel> compile(const course::Lab& lab, const std::filesystem::path& answer,
                                        unsigned cuda_target) const;

    /// Runs `stagesim worker WORDS` in a folder with the lab's own files and a copy of the answer, and
    /// returns what it printed.
    std::string run_worker(const course::Lab& lab, const std::filesystem::path& answer,
                           const std::vector<std::string>& words) const;

protected:
    /// The words to put before a command, which is to start in this folder.
    virtual std::vector<std::string> command_prefix(const std::filesystem::path& folder) const;
};

/// What the copy of an answer is called.
std::string name_of_copy(const std::filesystem::path& answer);

/// Throws an Error if one of the names is missing.
std::vector<Kernel> kernels_named(const Module& module, const std::vector<std::string>& names);

/// Completes "it ...", for a capped process that failed.
std::string failure_text(const process::ProcessResult& result);

} // namespace stagesim::tools::answers
