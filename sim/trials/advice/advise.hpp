#pragma once

#include "sim/memory/snapshot.hpp"
#include "sim/timing/profile_launch.hpp"
#include "sim/trials/check.hpp"

#include <stagesim/advice.hpp>

namespace stagesim::sim::advice {

/// A launch that was checked without an error, and timed.
struct Baseline {
    /// The program as written, before lowering.
    const isa::Program& program;
    /// The launch and its arguments, with the memory as it was before the launch.
    const launch::Invocation& inputs;
    /// The memory as the kernel leaves it.
    const memory::Snapshot& results;
    const std::string& printed;
    /// The checker's warnings.
    std::span<const Finding> findings;
    const devices::Device& device;
    const Profile& profile;
    /// The options with which the launch was checked and timed.
    machine::ExecutionOptions execution;
    timing::ProfileOptions timing;
};

/// Tries the changes that the profile suggests. The advice that saves most comes first, and hints come last.
std::vector<Advice> advise(const Baseline& baseline);

} // namespace stagesim::sim::advice
