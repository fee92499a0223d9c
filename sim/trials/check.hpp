#pragma once

#include "sim/checks/outcome.hpp"

namespace stagesim::sim::trials {

struct CheckOptions {
    machine::ExecutionOptions execution;
    /// Whether to look for barriers that ordered nothing, and to try fixes. Both run the kernel again.
    bool advises = true;
    /// An observer for the runs of the whole launch as requested. It does not see the trials.
    machine::Observer* observer = nullptr;
};

/// Runs every work-item of the program as written, with all checks on. The memory then holds the results, or
/// the inputs if the kernel did not finish. Throws an Error if it cannot be run.
checks::Outcome check_launch(const decoding::Executable& executable, const launch::Invocation& invocation,
                             const CheckOptions& options);

/// Runs a launch as an earlier one ran, with every check but those of its ordering. Returns nothing, with the
/// memory as it was, unless that finds no error.
std::optional<checks::Outcome> repeat_without_watch(const decoding::Executable& executable,
                                                    const launch::Invocation& invocation,
                                                    const CheckOptions& options,
                                                    const checks::Outcome& earlier);

} // namespace stagesim::sim::trials
