#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Updates the Ordering at named barriers. Such a barrier counts wavefronts and does not ask which they are.
/// If the interleaving decides who meets whom, it orders nothing between wavefronts.
class NamedBarrierOrdering : public Checker {
public:
    explicit NamedBarrierOrdering(CheckerContext& context) : Checker(context), ordering_(context.ordering) {}

    void on(const GroupStarted& event);
    void on(const BarrierPassed& event);
    void on(const NamedBarrierReached& event);
    void on(const NamedBarrierCompleted& event);

private:
    struct Arrival {
        LanesAt where;
        Time time = 0;
    };

    struct State {
        /// The arrivals since the barrier last completed, and those that completed it then.
        std::vector<Arrival> present;
        std::vector<Arrival> previous;
        VectorClock released;
        /// Some wavefront that is present could have taken the place of a previous one.
        bool could_have_mixed = false;
    };

    bool is_ordered_after(const LanesAt& lanes, const Arrival& arrival) const;
    void suspect_second_arrival(const NamedBarrierReached& event);
    void suspect_shared_name(const LanesAt& stranger, const LanesAt& team);

    Ordering& ordering_;
    std::map<std::uint32_t, State> barriers_;
};

} // namespace stagesim::sim::checks
