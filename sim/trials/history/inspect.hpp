#pragma once

#include "sim/checks/outcome.hpp"
#include "sim/timing/devices/device.hpp"
#include "sim/trials/history/inspection.hpp"

namespace stagesim::sim::history {

/// Follows the local arrays of the first work-group, or of a later one if only that shows a finding.
LocalHistory follow_local_arrays(const isa::Program& as_written, const launch::Invocation& invocation,
                                 const machine::ExecutionOptions& execution,
                                 std::span<const Finding> findings);

/// Fills in the first work-group's accesses, and the device's rules for them.
void sample_accesses(const isa::Program& lowered, const launch::Invocation& invocation,
                     const machine::ExecutionOptions& execution, const devices::Device& device,
                     Inspection& inspection);

} // namespace stagesim::sim::history
