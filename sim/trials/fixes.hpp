#pragma once

#include "sim/machine/launcher.hpp"

namespace stagesim::sim::trials {

/// Gives findings a fix where a barrier, a wait or an ack was tried, removed them and caused no other. They
/// are those of `run`, in its order. The memory is left as it was.
void add_fixes(const checks::Subject& subject, const machine::ExecutionOptions& options,
               memory::GlobalMemory& memory, const machine::Run& run, std::span<Finding> findings);

} // namespace stagesim::sim::trials
