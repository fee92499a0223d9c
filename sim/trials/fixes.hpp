#pragma once

#include "sim/trials/launcher.hpp"

namespace stagesim::sim::trials {

/// Gives findings a fix where a barrier, a wait or an ack was tried, removed them and caused no other. They
/// are those of `results`, in their order. The memory is left as it was.
void add_fixes(const checks::CheckedLaunch& launch, const machine::ExecutionOptions& options,
               memory::Snapshot& inputs, const checks::Results& results, std::span<Finding> findings);

} // namespace stagesim::sim::trials
