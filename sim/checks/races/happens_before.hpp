#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Updates the Ordering at every synchronising event except atomics, which the RaceChecker applies lane by
/// lane.
class HappensBefore : public Checker {
public:
    explicit HappensBefore(CheckerContext& context) : Checker(context), ordering_(context.ordering) {}

    void on(const GroupStarted& event);
    void on(const BarrierPassed& event);
    void on(const LanesSynchronized& event);
    void on(const NamedBarrierReached& event);
    void on(const NamedBarrierCompleted& event);
    void on(const FencePassed& event);
    void on(const ProxyFencePassed& event);
    void on(const QueueCommitted& event);
    void on(const QueueAwaited& event);
    void on(const MbarrierInitialized& event);
    void on(const MbarrierReleased& event);
    void on(const MbarrierTracksQueue& event);
    void on(const MbarrierPhaseCompleted& event);
    void on(const MbarrierAcquired& event);

private:
    struct MbarrierClocks {
        /// What all arrivals so far have released, and the part of it from phases that have completed.
        VectorClock gathered;
        VectorClock published;
    };

    Ordering& ordering_;
    /// For each named barrier, what the wavefronts that have arrived at it have released.
    std::map<std::uint32_t, VectorClock> named_barriers_;
    /// Keyed by the mbarrier's address.
    std::map<std::uint64_t, MbarrierClocks> mbarriers_;
    /// For each queue, the completion clocks of the commit groups not yet waited for, oldest first.
    std::unordered_map<Actor, std::vector<VectorClock>> commit_groups_;
};

/// The barrier's fence flags that count for the checks.
std::uint32_t fences_in_force(const CheckerContext& context, const BarrierPassed& barrier);

} // namespace stagesim::sim::checks
