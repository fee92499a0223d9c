#include "sim/trials/history/steps/flights.hpp"

namespace stagesim::sim::history {

void Flights::start(machine::Actor queue, std::uint64_t number, std::size_t effect) {
    const std::size_t step = steps_.size() - 1;
    queues_[queue].push_back({number, step, effect});
    ++counts_[{step, effect}];
    steps_[step].effects[effect].in_flight_until = Effect::never;
}

template <class Test>
void Flights::end_those(std::list<Flight>& flights, Test test) {
    std::erase_if(flights, [&](const Flight& flight) {
        const bool has_ended = test(flight);
        if (has_ended && --counts_[{flight.step, flight.effect}] == 0) {
            steps_[flight.step].effects[flight.effect].in_flight_until = steps_.size() - 1;
        }
        return has_ended;
    });
}

void Flights::see(const machine::Event& event) {
    if (const auto* const awaited = std::get_if<machine::QueueAwaited>(&event)) {
        end_those(queues_[awaited->wait.queue],
                  [&](const Flight& flight) { return flight.number <= awaited->wait.covered; });
    } else if (const auto* const tracks = std::get_if<machine::MbarrierTracksQueue>(&event)) {
        std::list<Flight>& queue = queues_[tracks->queue];
        for (Flight& flight : queue) {
            flight.mbarrier = tracks->call.address;
        }
        tracked_.splice(tracked_.end(), queue);
    } else if (const auto* const completed = std::get_if<machine::MbarrierPhaseCompleted>(&event)) {
        for (Flight& flight : tracked_) {
            flight.has_arrived = flight.has_arrived || flight.mbarrier == completed->address;
        }
    } else if (const auto* const passed = std::get_if<machine::MbarrierTestPassed>(&event)) {
        end_those(tracked_, [&](const Flight& flight) {
            return flight.has_arrived && flight.mbarrier == passed->call.address;
        });
    }
}

} // namespace stagesim::sim::history
