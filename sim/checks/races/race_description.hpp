#pragma once

#include "sim/checks/fault_log.hpp"
#include "sim/checks/races/history.hpp"

#include <set>

namespace stagesim::sim::checks {

/// A barrier that a work-group has passed.
struct PassedBarrier {
    std::uint32_t instruction = 0;
    Time time = 0;
};

/// Two accesses that nothing orders.
struct Race {
    isa::ArrayId array = 0;
    Conflict conflict;
    Record later;
    /// The last barrier before the later access, whatever it fenced.
    PassedBarrier last_barrier;
    /// The same for the later access's wavefront alone.
    PassedBarrier last_wavefront_barrier;
    /// Plan::distrusted_barriers.
    const std::set<std::uint32_t>& distrusted_barriers;
};

/// Adds the race to the log, in words that say why nothing orders the two accesses.
void log_race(FaultLog& log, const CheckedLaunch& launch, const Code& code, const Race& race);

} // namespace stagesim::sim::checks
