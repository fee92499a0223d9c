#pragma once

#include "sim/inputs/inputs.hpp"

#include <stagesim/stagesim.hpp>

namespace stagesim::sim::session {

/// The first three are the functions of <stagesim/stagesim.hpp>.
enum class Task {
    check,
    profile,
    run,
    /// A profile, after which the buffers hold the results of every work-group.
    profile_with_results,
};

/// The launch is that of the inputs, not that of the options.
Report simulate(Task task, const Kernel& kernel, const inputs::Inputs& inputs, const Options& options);

} // namespace stagesim::sim::session
