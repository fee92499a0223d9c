#pragma once

#include "sim/devices/device.hpp"
#include "sim/execution/execute.hpp"
#include "sim/inspection/inspection.hpp"

namespace stagesim::sim {

/// Follows the local arrays of the first work-group, or of a later one if only that shows a finding.
LocalHistory follow_local_arrays(const isa::Program& as_written, const Invocation& invocation,
                                 const ExecutionOptions& execution, std::span<const Finding> findings);

/// Fills in the first work-group's accesses, and the device's rules for them.
void sample_accesses(const isa::Program& lowered, const Invocation& invocation,
                     const ExecutionOptions& execution, const Device& device, Inspection& inspection);

} // namespace stagesim::sim
