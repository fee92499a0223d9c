#pragma once

#include "tools/runtime/server/failures.hpp"
#include "tools/runtime/server/stream_races.hpp"

namespace stagesim::tools::server {

/// Gives each command that has been carried out its place in time, and shows its touches to the checks.
class Commands {
public:
    explicit Commands(Process& process)
        : allocations(process), failures(process, allocations), races(process, allocations),
          process_(process) {}

    protocol::Done complete(const protocol::Command& command, Toucher toucher, sim::memory::TouchLog& touches,
                            Timeline::Engine engine, double seconds) {
        if (command.stream == 0) {
            return {};
        }
        const Timeline::Step& step = process_.timeline.add(command, engine, seconds);
        toucher.site = command.site;
        if (!toucher.frees) {
            failures.follow(touches);
        }
        races.add(step, toucher, touches);
        return step.done;
    }

    Allocations allocations;
    Failures failures;
    StreamRaces races;

private:
    Process& process_;
};

} // namespace stagesim::tools::server
