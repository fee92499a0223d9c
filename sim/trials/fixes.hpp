#pragma once

#include "sim/trials/launcher.hpp"

namespace stagesim::sim::trials {

/// Gives a finding a fix if adding a barrier, a wait or a `wait_ack` removes it and causes no new fault.
/// `findings` must match `results.faults` one to one. The memory is left as it was.
void add_fixes(const checks::CheckedLaunch& launch, const machine::ExecutionOptions& options,
               memory::Snapshot& inputs, const checks::Results& results, std::span<Finding> findings);

} // namespace stagesim::sim::trials
