#pragma once

#include "sim/machine/fiber.hpp"
#include "sim/machine/work_group.hpp"

namespace stagesim::sim::machine {

/// A work-group on its fiber. Both are used again for a later work-group.
class ResidentGroup {
public:
    explicit ResidentGroup(RunningLaunch& running) : group(running), fiber_([this] { run(); }) {}

    /// Runs the work-group until it waits for another work-group or for its turn, or ends.
    void resume() { fiber_.resume(); }

    WorkGroup group;
    /// Why the work-group is suspended in mid-kernel, if it is.
    std::optional<WorkGroup::Pause> pause;
    bool has_finished = false;

private:
    void run() {
        has_finished = group.run([this](WorkGroup::Pause reason) {
            pause = reason;
            return fiber_.suspend();
        });
        pause.reset();
    }

    /// Declared last so that it is destroyed first: a suspended kernel must unwind while `group` still
    /// exists.
    Fiber fiber_;
};

/// Takes one whose work-group has finished, or else makes a new one.
inline std::unique_ptr<ResidentGroup> take_spare(std::vector<std::unique_ptr<ResidentGroup>>& spares,
                                                 RunningLaunch& running) {
    if (spares.empty()) {
        return std::make_unique<ResidentGroup>(running);
    }
    std::unique_ptr<ResidentGroup> spare = std::move(spares.back());
    spares.pop_back();
    return spare;
}

} // namespace stagesim::sim::machine
