#pragma once

#include "sim/checks/outcome.hpp"
#include "sim/timing/devices/device.hpp"
#include "sim/trials/history/inspection.hpp"

namespace stagesim::sim::history {

/// The work-group to look at, with the memory as it was before the launch.
struct Subject {
    const launch::Invocation& invocation;
    machine::ExecutionOptions execution;
    std::uint64_t group = 0;
    std::span<const Finding> findings;
};

/// The one that was asked for, or else the one that the first error names, or else the first. Throws an Error
/// if the launch has no such work-group.
std::uint64_t choose_group(const launch::Invocation& invocation, const std::optional<Position>& wanted,
                           std::span<const Finding> findings);

LocalHistory follow_local_arrays(const isa::Program& as_written, const Subject& subject);

/// Fills in the work-group's accesses, and the device's rules for them.
void sample_accesses(const isa::Program& lowered, const Subject& subject, const devices::Device& device,
                     Inspection& inspection);

/// Records the work-group line by line, and keeps the stretch around the first error.
StepLog log_steps(const Kernel& kernel, const Subject& subject);

/// Runs the launch again, to add to a finding about an element of a buffer the write that last changed it.
void name_last_writer(const isa::Program& program, const launch::Invocation& invocation,
                      const machine::ExecutionOptions& execution, Finding& finding);

} // namespace stagesim::sim::history
