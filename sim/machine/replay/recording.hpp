#pragma once

#include "sim/machine/dispatch.hpp"

// Most work-groups of a launch take the same path, with the same addresses in local memory, so the checks
// would find the same in each. One of them is interpreted and checked, and leaves a recording. That holds
// only the steps that compute with what differs between work-groups, and guards that notice another path. The
// others replay it. docs/internals/replay.md gives the rules.
namespace stagesim::sim::machine {

struct Replay;

/// A lane loop with its operands, or an action of any other kind.
struct RecordedStep {
    /// What an action returns if the work-group does not do what was recorded. Otherwise it returns the
    /// distance to the next step, so that `false` and `true` serve most actions.
    static constexpr std::ptrdiff_t mismatch = 0;

    LaneLoop loop = nullptr;
    void* result = nullptr;
    std::array<const void*, 3> inputs{};
    std::uint64_t lanes = 0;
    /// Called with the first input if there is no loop.
    std::ptrdiff_t (*act)(const void* action, Replay& replay) = nullptr;
};

struct Recording {
    /// The steps, in runs that lie in a Pool. No action jumps out of its run.
    std::vector<std::span<const RecordedStep>> runs;
    Extent group_size;
    /// What every replay counts as having executed. Open regions count for themselves.
    Totals totals;
    /// The most work for open regions, with which a work-group is sure to stay within its limits.
    std::uint64_t open_work_limit = 0;
    /// For each array, whether any step reads it. Only writes to those must be undone after a mismatch: the
    /// interpreter writes the same again.
    std::vector<bool> is_read;
    /// What the listeners made of the recorded work-group.
    Listener::Delivery delivery;
};

} // namespace stagesim::sim::machine
