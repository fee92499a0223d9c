#pragma once

#include "sim/checks/reach.hpp"
#include "sim/machine/observer.hpp"
#include "sim/machine/pacing.hpp"

#include <stagesim/finding.hpp>

namespace stagesim::sim::checks {

struct CheckedLaunch;
struct Results;

/// How the work-items of a launch were run. It decides the order of their atomics.
struct Arrangement {
    unsigned wavefront_width = 0;
    unsigned pack_size = 1;
    bool is_sequential = false;
};

/// The results of a launch, with its faults worded as findings that no longer refer to instructions.
struct Outcome {
    /// The findings, sorted so that causes come before their consequences.
    std::vector<Finding> findings;
    /// What the kernel's printf calls wrote, in the order of the work-groups.
    std::string printed;
    /// False after a deadlock or an endless loop, which is among the findings, and after a passed limit or a
    /// stop request.
    bool finished = true;
    bool interrupted = false;
    /// The number of instructions that wavefronts executed.
    std::uint64_t executed = 0;
    /// Where the launch passed the limit on instructions in a loop that may yet end, with the remedy.
    std::string passed_limit{};
    /// Empty unless ExecutionOptions::measures_reach is set.
    std::vector<Reach> reach;
    /// See machine::Totals and machine::DispatchResult.
    std::uint64_t work = 0;
    std::uint64_t replayed_groups = 0;
    std::vector<std::uint8_t> branches{};
    bool has_unwritten_values = false;
    Arrangement arrangement{};
};

Outcome to_outcome(const CheckedLaunch& launch, const Results& results);

/// Runs the listed work-groups (all, if the list is empty) for an observer, with every check but that for
/// races. The memory keeps what they wrote: hold a memory::Rollback to undo that.
Outcome observe_launch(const decoding::Executable& executable, const launch::Invocation& invocation,
                       const machine::ExecutionOptions& options, std::span<const std::uint64_t> groups,
                       machine::Observer& observer, const machine::Pacing& pacing = {});

} // namespace stagesim::sim::checks
