#pragma once

#include "sim/machine/events.hpp"

#include <functional>
#include <memory>

namespace stagesim::sim::machine {

class WorkGroup;

/// Receives the events of one WorkGroup object, which runs the launch's work-groups one after another. It is
/// called on that WorkGroup's thread.
class Listener {
public:
    /// Adds what a listener has gathered to the results of the launch, this many times.
    using Delivery = std::function<void(std::uint64_t times)>;

    virtual ~Listener() = default;

    virtual void hear(const Event& event) = 0;

    /// Returns what was gathered since the last call, or an empty function if nothing was. Deliveries are
    /// called one at a time in the order of the work-groups, so the results are the same on any number of
    /// threads.
    virtual Delivery take_results() = 0;

    /// A listener sets this to end the launch with the current work-group.
    bool wants_stop = false;
};

/// Makes the listeners of a launch, and can end the launch early.
class ListenerFactory {
public:
    virtual ~ListenerFactory() = default;

    /// Makes the listener for one WorkGroup object. Any thread may call this.
    virtual std::unique_ptr<Listener> make_listener(const WorkGroup& group) = 0;

    /// Whether to skip the remaining work-groups. It is asked between deliveries, in the first half of a
    /// launch.
    virtual bool wants_early_end() const = 0;

    /// Any thread may set it, to end the launch at once because its results are of no use.
    std::atomic<bool> is_abandoned = false;
};

} // namespace stagesim::sim::machine
