#pragma once

#include "sim/execution/execute.hpp"

namespace stagesim::sim {

struct CheckOptions {
    ExecutionOptions execution;
    /// Whether to look for barriers that ordered nothing, and to try fixes. Both run the kernel again.
    bool advises = true;
};

/// Runs every work-item of the program as written, with all checks on. Throws an Error if it cannot be run.
Outcome check_launch(const isa::Program& program, const Invocation& invocation, const CheckOptions& options);

} // namespace stagesim::sim
