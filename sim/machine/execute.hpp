#pragma once

#include "sim/launch/invocation.hpp"
#include "sim/machine/observer.hpp"

#include <stagesim/finding.hpp>
#include <stagesim/settings.hpp>

namespace stagesim::sim::machine {

struct ExecutionOptions {
    /// Lanes in a wavefront, 1 to 64. With 0 there is no device: the kernel sees 32.
    unsigned wavefront_width = 0;
    /// 0 for all cores. It never changes the outcome.
    unsigned threads = 0;
    Schedule schedule;
    /// With `manual`, writes to local and global memory stay unacknowledged until the kernel's own
    /// `wait_ack`.
    Acks acks = Acks::automatic;
    Limits limits;
    Monitor* monitor = nullptr;
    /// Whether the buffers hold the kernel's results afterwards, or are put back as they were.
    bool keeps_results = true;
};

struct Outcome {
    /// Causes before their consequences.
    std::vector<Finding> findings;
    /// What the kernel's printf calls wrote, in the order of the work-groups.
    std::string printed;
    /// False after a deadlock or an endless loop, which is among the findings, and after a stop request.
    bool finished = true;
    bool interrupted = false;
    /// Wavefront instructions.
    std::uint64_t executed = 0;
};

/// Runs the listed work-groups (all, if the list is empty) on the calling thread, in that order, and tells
/// the observer every step. Races are not looked for; accesses out of bounds are dropped and reported.
Outcome observe_launch(const isa::Program& program, const launch::Invocation& invocation,
                       const ExecutionOptions& options, std::span<const std::uint64_t> groups,
                       Observer& observer);

} // namespace stagesim::sim::machine
