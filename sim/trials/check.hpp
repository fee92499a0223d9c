#pragma once

#include "sim/machine/execute.hpp"

namespace stagesim::sim::trials {

struct CheckOptions {
    machine::ExecutionOptions execution;
    /// Whether to look for barriers that ordered nothing, and to try fixes. Both run the kernel again.
    bool advises = true;
};

/// Runs every work-item of the program as written, with all checks on. Throws an Error if it cannot be run.
machine::Outcome check_launch(const isa::Program& program, const launch::Invocation& invocation,
                              const CheckOptions& options);

} // namespace stagesim::sim::trials
