#pragma once

#include "sim/launch/invocation.hpp"
#include "sim/timing/devices/device.hpp"
#include "sim/timing/lowered_kernel.hpp"

#include <stagesim/profile.hpp>
#include <stagesim/settings.hpp>

namespace stagesim::sim::timing {

struct ProfileOptions {
    /// Time every work-group, however large the launch.
    bool times_all_groups = false;
    /// About how many wavefront instructions are timed before a launch is sampled. The limits on a census and
    /// on a timing that needs every group are multiples of it.
    std::uint64_t sample_instructions = 500'000;
    /// The most intervals in Profile::timeline; 0 for no timeline.
    std::size_t timeline_intervals = 0;
    Acks acks = Acks::automatic;
    Limits limits;
    Monitor* monitor = nullptr;
};

/// Lowers the program for the device, traces it and times the trace. The buffers are left as they were.
/// Throws an Error if the device cannot run the launch (see why_unsupported).
Profile profile_launch(const isa::Program& as_written, const launch::Invocation& invocation,
                       const devices::Device& device, const ProfileOptions& options = {});

/// The same for a kernel that is already lowered. The launch must already be known to suit the kernel and its
/// device.
Profile profile_lowered(const LoweredKernel& kernel, const launch::Invocation& invocation,
                        const ProfileOptions& options);

} // namespace stagesim::sim::timing
