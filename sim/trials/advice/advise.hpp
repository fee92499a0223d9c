#pragma once

#include "sim/timing/profile_launch.hpp"
#include "sim/trials/check.hpp"

#include <stagesim/advice.hpp>

namespace stagesim::sim::advice {

/// A launch that was checked without an error, and timed.
struct Baseline {
    /// As written.
    const isa::Program& program;
    /// With the buffers as they were before the launch, and as the kernel leaves them.
    const launch::Invocation& inputs;
    const launch::Invocation& results;
    const std::string& printed;
    /// The checker's warnings.
    std::span<const Finding> findings;
    const devices::Device& device;
    const Profile& profile;
    /// What it was checked and timed with.
    machine::ExecutionOptions execution;
    timing::ProfileOptions timing;
};

/// Tries the changes that the profile points to. Those that save most come first, and hints last.
std::vector<Advice> advise(const Baseline& baseline);

} // namespace stagesim::sim::advice
