#include "sim/trials/history/watch.hpp"

#include "sim/memory/snapshot.hpp"

namespace stagesim::sim::history {
namespace {

constexpr std::uint64_t most_watched_steps = 200'000;

class Watcher final : public machine::Observer {
public:
    Watcher(std::uint64_t group, const SeeStep& see, const SeeOperation& see_operation)
        : group_(group), see_(see), see_operation_(see_operation) {}

    // The rest of the work-group's cluster runs too.
    void on_step(const machine::Step& step) override {
        if (step.group == group_ && !monitor.stop_requested &&
            (++steps_ > most_watched_steps || !see_(step))) {
            monitor.stop_requested = true;
        }
    }

    void on_event(std::uint64_t group, const machine::Event& event) override {
        const auto* const started = std::get_if<machine::OperationStarted>(&event);
        if (started != nullptr && group == group_ && see_operation_ && !monitor.stop_requested) {
            see_operation_(started->operation);
        }
    }

    Monitor monitor;

private:
    std::uint64_t group_;
    const SeeStep& see_;
    const SeeOperation& see_operation_;
    std::uint64_t steps_ = 0;
};

} // namespace

bool watch_group(const isa::Program& program, const launch::Invocation& invocation,
                 machine::ExecutionOptions execution, std::uint64_t group, const SeeStep& see,
                 const SeeOperation& see_operation) {
    Watcher watcher(group, see, see_operation);
    execution.monitor = &watcher.monitor;
    const memory::Rollback rollback(*invocation.memory);
    checks::observe_launch(program, invocation, execution, {&group, 1}, watcher);
    return !watcher.monitor.stop_requested;
}

std::uint64_t accessing_lanes(const machine::Step& step) {
    const unsigned count = step.instruction->attributes.matrix_lanes;
    return count != 0 ? step.lanes & memory::first_lanes(count) : step.lanes;
}

bool touches_memory(const machine::Step& step) {
    return accessing_lanes(step) != 0 && is_access(*step.instruction);
}

} // namespace stagesim::sim::history
