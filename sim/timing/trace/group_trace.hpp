#pragma once

#include "sim/timing/trace/access_rules.hpp"
#include "sim/timing/trace/operation.hpp"

namespace stagesim::sim::trace {

/// One instruction that a wavefront executed, reduced to what decides its time.
struct TraceStep {
    std::uint32_t index = 0;
    Action action = Action::arithmetic;
    /// A barrier's name.
    std::uint8_t name = 0;
    /// Through the banks of local memory or of the first-level cache.
    std::uint16_t passes = 0;
    /// Local access: the passes that conflicts add. Global access: how many of the wavefront's `requests` are
    /// its own. Barrier: the wavefronts it takes, or 0 for all. Wait for commit groups: how many may stay.
    /// Engine copies, waits for them, and mbarriers: how many of the wavefront's `effects` are its own.
    std::uint32_t count = 0;
};

/// What one lane, or all alike, asks of a copy engine or an mbarrier.
struct Effect {
    enum class Kind : std::uint8_t {
        read_copy,
        write_copy,
        /// For the group copy whose number, in the order of their starts, is `count`.
        wait_copy,
        init,
        arrive,
        arrive_and_drop,
        /// Arrives when the wavefront's own copies are done.
        track_copies,
        wait_parity,
        wait_own_arrival,
    };
    static constexpr std::uint64_t no_mbarrier = 0;

    Kind kind = Kind::arrive;
    std::uint64_t mbarrier = no_mbarrier;
    /// Arrivals, a parity, or a copy's requests.
    std::uint32_t count = 0;
    /// What a copy moves, or what is added to the bytes that an mbarrier expects.
    std::int64_t bytes = 0;
};

struct WavefrontTrace {
    std::vector<TraceStep> steps;
    std::vector<Request> requests;
    std::vector<Effect> effects;
};

struct GroupTrace {
    std::uint64_t group = 0;
    /// How many of the launch's work-groups this one stands for.
    double weight = 1;
    std::vector<WavefrontTrace> wavefronts;
    /// Steps and requests: a measure of its length, and of the cost of timing it.
    std::uint64_t work = 0;
    /// The work that a sample leaves out on its units, up to this group.
    double work_left_out = 0;
    /// All the steps that it took, over those that were kept.
    double stretch = 1;
};

} // namespace stagesim::sim::trace
