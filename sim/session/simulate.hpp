#pragma once

#include "sim/inputs/inputs.hpp"
#include "sim/session/prepared_kernel.hpp"

#include <stagesim/stagesim.hpp>

namespace stagesim::sim::session {

/// A profile runs only some work-groups and undoes their writes. This says whether a full run follows it.
enum class AfterProfile : std::uint8_t { inputs_stay, memory_holds_results };

/// Judges what a check that finished has left in the buffers. Each of its findings names an element, and gets
/// the write that made that.
using OutputJudge = std::function<std::vector<Finding>(const Report&)>;

/// Carries out one launch, from its inputs to its report. The launch size comes from `inputs`, not from the
/// options. The report does not yet note unused suppressions.
Report simulate(Task task, PreparedKernel& kernel, const inputs::Inputs& inputs,
                AfterProfile after = AfterProfile::inputs_stay, const OutputJudge& judge = {});

/// The same with a complete report, for a caller that makes the inputs itself and launches once.
Report simulate(Task task, const Kernel& kernel, const inputs::Inputs& inputs, const Options& options,
                AfterProfile after = AfterProfile::inputs_stay);

/// A check as one of the many that `verify` makes.
struct PartialCheck {
    Report report;
    /// See checks::Outcome.
    std::uint64_t work = 0;
    std::vector<std::uint8_t> branches;
};

/// Report::holds_for_all_data then concerns only the buffers at these addresses, and those that were left
/// out.
PartialCheck check_in_range(PreparedKernel& kernel, const inputs::Inputs& inputs,
                            std::span<const std::uint64_t> free_buffers, const OutputJudge& judge = {});

} // namespace stagesim::sim::session
