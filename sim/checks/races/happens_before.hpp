#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Updates the Ordering at barriers, fences and waits for copies. The RaceChecker applies atomics, lane by
/// lane.
class HappensBefore : public Checker {
public:
    explicit HappensBefore(CheckerContext& context) : Checker(context), ordering_(context.ordering) {}

    void on(const GroupStarted& event);
    void on(const BarrierPassed& event);
    void on(const GridBarrierReached& event);
    void on(const GridBarrierPassed& event);
    void on(const ClusterBarrierReached& event);
    void on(const ClusterBarrierCompleted& event);
    void on(const ClusterBarrierPassed& event);
    void on(const LanesSynchronized& event);
    void on(const FencePassed& event);
    void on(const ProxyFencePassed& event);
    void on(const QueueCommitted& event);
    void on(const QueueAwaited& event);

private:
    Ordering& ordering_;
    /// For each queue, the completion clocks of the commit groups not yet waited for, oldest first.
    std::unordered_map<Actor, std::vector<VectorClock>> commit_groups_;
};

/// The barrier's fence flags that count for the checks.
std::uint32_t fences_in_force(const CheckerContext& context, const BarrierPassed& barrier);

} // namespace stagesim::sim::checks
