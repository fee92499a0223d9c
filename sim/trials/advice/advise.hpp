#pragma once

#include "sim/memory/snapshot.hpp"
#include "sim/timing/profile_launch.hpp"
#include "sim/trials/check.hpp"

#include <stagesim/advice.hpp>

namespace stagesim::sim::advice {

/// A launch that was checked without an error, and timed.
struct Baseline {
    /// As written.
    const isa::Program& program;
    /// Its memory is as it was before the launch.
    const launch::Invocation& inputs;
    /// The memory as the kernel leaves it.
    const memory::Snapshot& results;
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
