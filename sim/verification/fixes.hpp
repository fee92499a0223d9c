#pragma once

#include "sim/execution/launcher.hpp"

namespace stagesim::sim {

/// Gives findings a fix where a barrier, a wait or an ack was tried, removed them and caused no other. They
/// are those of `run`, in its order. The memory is left as it was.
void add_fixes(const Subject& subject, const ExecutionOptions& options, GlobalMemory& memory, const Run& run,
               std::span<Finding> findings);

} // namespace stagesim::sim
