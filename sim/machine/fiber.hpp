#pragma once

#include <functional>
#include <memory>

namespace stagesim::sim::machine {

/// A function that can be suspended at any depth and resumed, on a stack of its own. It belongs to the thread
/// that made it.
class Fiber {
public:
    explicit Fiber(std::function<void()> body);
    /// Lets a body that is suspended run to its end, with `suspend` returning false.
    ~Fiber();
    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;

    /// Continues the body, or starts it anew if it has ended. Returns when it suspends or ends, and passes on
    /// an exception from it.
    void resume();

    /// Suspends the fiber; only the body may call this. Returns once resumed, with false if the body must
    /// end.
    bool suspend();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace stagesim::sim::machine
