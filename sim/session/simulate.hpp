#pragma once

#include "sim/inputs/inputs.hpp"
#include "sim/session/prepared_kernel.hpp"

#include <stagesim/stagesim.hpp>

namespace stagesim::sim::session {

/// Whether a profile, which runs only some work-groups and undoes their writes, is followed by a run of them
/// all.
enum class AfterProfile : std::uint8_t { inputs_stay, memory_holds_results };

/// Carries out one launch, from its inputs to its report. The launch is that of the inputs, not that of the
/// options. The report does not yet say which suppressions were of no use.
Report simulate(Task task, PreparedKernel& kernel, const inputs::Inputs& inputs,
                AfterProfile after = AfterProfile::inputs_stay);

/// The same with a complete report, for a caller that makes the inputs itself and launches once.
Report simulate(Task task, const Kernel& kernel, const inputs::Inputs& inputs, const Options& options,
                AfterProfile after = AfterProfile::inputs_stay);

} // namespace stagesim::sim::session
