#pragma once

#include "sim/machine/events.hpp"
#include "sim/trials/history/steps/step_log.hpp"

#include <list>

namespace stagesim::sim::history {

/// Notes in a log when each copy, product and unacknowledged write has been waited for.
class Flights {
public:
    explicit Flights(std::vector<LineStep>& steps) : steps_(steps) {}

    /// The operation is part of this effect of the last step.
    void start(machine::Actor queue, std::uint64_t number, std::size_t effect);
    void see(const machine::Event& event);

private:
    struct Flight {
        std::uint64_t number = 0;
        std::size_t step = 0;
        std::size_t effect = 0;
        /// The mbarrier that tracks it, and whether that has completed a phase since.
        std::uint64_t mbarrier = 0;
        bool has_arrived = false;
    };

    template <class Test>
    void end_those(std::list<Flight>& flights, Test test);

    std::vector<LineStep>& steps_;
    std::map<machine::Actor, std::list<Flight>> queues_;
    /// By step and effect, how many of its operations are in flight.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> counts_;
    /// Those that an mbarrier tracks.
    std::list<Flight> tracked_;
};

} // namespace stagesim::sim::history
