#pragma once

#include "sim/machine/events.hpp"

#include <functional>
#include <memory>

namespace stagesim::sim::machine {

class WorkGroup;

/// Hears the events of one WorkGroup, which runs one of the launch's work-groups after another. It is called
/// on that WorkGroup's thread.
class Listener {
public:
    /// Adds what a listener has gathered to the results of the launch.
    using Delivery = std::function<void()>;

    virtual ~Listener() = default;

    virtual void hear(const Event& event) = 0;

    /// Gives up what was gathered since the last call; empty if that is nothing. Deliveries are called one at
    /// a time and in the order of the work-groups, so the results are the same on any number of threads.
    virtual Delivery hand_in() = 0;

    /// Set it to end the launch with the present work-group.
    bool wants_stop = false;
};

/// Whoever listens to a launch.
class Audience {
public:
    virtual ~Audience() = default;

    /// Any thread may call it.
    virtual std::unique_ptr<Listener> make_listener(const WorkGroup& group) = 0;

    /// Asked between deliveries, in the first half of a launch. With true, the later work-groups are left
    /// out.
    virtual bool has_heard_enough() const = 0;

    /// Any thread may set it, to end the launch at once because its results are of no use.
    std::atomic<bool> is_abandoned = false;
};

} // namespace stagesim::sim::machine
