#include "sim/trials/history/watch.hpp"

#include "sim/memory/snapshot.hpp"

namespace stagesim::sim::history {
namespace {

constexpr std::uint64_t most_watched_steps = 200'000;

class Watcher final : public machine::Observer {
public:
    explicit Watcher(const std::function<bool(const machine::Step&)>& see) : see_(see) {}

    void on_step(const machine::Step& step) override {
        if (!monitor.stop_requested && (++steps_ > most_watched_steps || !see_(step))) {
            monitor.stop_requested = true;
        }
    }

    Monitor monitor;

private:
    const std::function<bool(const machine::Step&)>& see_;
    std::uint64_t steps_ = 0;
};

} // namespace

bool watch_group(const isa::Program& program, const launch::Invocation& invocation,
                 machine::ExecutionOptions execution, std::uint64_t group,
                 const std::function<bool(const machine::Step&)>& see) {
    Watcher watcher(see);
    execution.monitor = &watcher.monitor;
    const memory::Rollback rollback(*invocation.memory);
    checks::observe_launch(program, invocation, execution, {&group, 1}, watcher);
    return !watcher.monitor.stop_requested;
}

bool touches_memory(const machine::Step& step) {
    return step.lanes != 0 && is_access(*step.instruction);
}

} // namespace stagesim::sim::history
