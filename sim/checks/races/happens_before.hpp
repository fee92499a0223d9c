#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Keeps the Ordering up to date with everything that synchronises, apart from atomics: the RaceChecker
/// passes those on, lane by lane.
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
        /// Released so far, and released by the phases that have completed.
        VectorClock gathered;
        VectorClock published;
    };

    Ordering& ordering_;
    /// By name, what the wavefronts that have arrived have released.
    std::map<std::uint32_t, VectorClock> named_barriers_;
    /// By address.
    std::map<std::uint64_t, MbarrierClocks> mbarriers_;
    /// By queue, what each commit group that no wait has covered stands for.
    std::unordered_map<Actor, std::vector<VectorClock>> commit_groups_;
};

/// The barrier's fence flags that count for the checks.
std::uint32_t fences_in_force(const CheckerContext& context, const BarrierPassed& barrier);

} // namespace stagesim::sim::checks
