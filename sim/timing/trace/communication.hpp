#pragma once

#include "sim/timing/trace/trace_builder.hpp"

namespace stagesim::sim::trace {

/// The accesses whose order in time decides what a kernel does. First come the reads that listen to others:
/// an atomic whose result is used, or a volatile or atomic load that a branch tests. With them go the writes
/// that they may see, and all other accesses to their arrays.
struct Communication {
    explicit Communication(const TimedLaunch& launch);

    /// A flag for each instruction, indexed by position in isa::flatten.
    std::vector<bool> accesses;
    /// Some listen in global memory, so what a work-group does depends on the others.
    bool is_between_groups = false;
    /// A branch tests what those read, so the others decide how much a work-group does.
    bool steers_groups = false;
    /// A loop listens in local memory, as wavefronts do that share a queue or wait for a flag there.
    bool is_within_groups = false;
};

} // namespace stagesim::sim::trace
