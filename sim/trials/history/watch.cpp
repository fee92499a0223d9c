#include "sim/trials/history/watch.hpp"

#include "sim/memory/snapshot.hpp"
#include "sim/timing/trace/access_rules.hpp"

namespace stagesim::sim::history {
namespace {

/// Of the work-groups that run before the watched one: about a second's worth.
constexpr std::uint64_t most_other_steps = 20'000'000;

class Watcher final : public machine::Observer {
public:
    Watcher(std::uint64_t group, const Watch& watch) : group_(group), watch_(watch) {}

    void on_step(const machine::Step& step) override {
        if (monitor.stop_requested) {
            return;
        }
        if (step.group == group_ ? ++steps_ > watch_.most_steps || !watch_.see_step(step)
                                 : ++other_steps_ > most_other_steps) {
            monitor.stop_requested = true;
        }
    }

    void on_event(std::uint64_t group, const machine::Event& event) override {
        if (group != group_ || monitor.stop_requested) {
            return;
        }
        if (watch_.see_event) {
            watch_.see_event(event);
        }
        if (std::holds_alternative<machine::GroupFinished>(event)) {
            has_finished = true;
            monitor.stop_requested = true;
        }
    }

    Monitor monitor;
    bool has_finished = false;

private:
    std::uint64_t group_;
    const Watch& watch_;
    std::uint64_t steps_ = 0;
    std::uint64_t other_steps_ = 0;
};

bool may_hear_from_other_groups(const isa::Program& program) {
    const auto reads_strongly = [](const isa::Instruction* access) {
        const bool is_strong = access->opcode == isa::Opcode::atomic || access->attributes.is_volatile;
        return is_strong && !access->results.empty() && access->attributes.space != isa::Space::local;
    };
    return program.needs_cooperative_launch || std::ranges::any_of(isa::flatten(program), reads_strongly);
}

} // namespace

bool watch_group(const isa::Program& program, const launch::Invocation& invocation,
                 machine::ExecutionOptions execution, std::uint64_t group, const Watch& watch) {
    Watcher watcher(group, watch);
    execution.monitor = &watcher.monitor;
    const memory::Rollback rollback(*invocation.memory);
    // An empty list stands for all work-groups.
    const std::span groups(&group, may_hear_from_other_groups(program) ? 0 : 1);
    checks::observe_launch(program, invocation, execution, groups, watcher);
    return watcher.has_finished || !watcher.monitor.stop_requested;
}

memory::LaneMask accessing_lanes(const machine::Step& step) {
    return is_access(*step.instruction) ? trace::served_lanes(*step.instruction, step.lanes) : 0;
}

bool is_local_barrier(const machine::Step& step) {
    if (step.lanes == 0) {
        return false;
    }
    const unsigned lane = memory::first_lane(step.lanes);
    switch (step.instruction->opcode) {
    case isa::Opcode::barrier:
        return (step.operand(0, lane) & isa::local_fence) != 0;
    case isa::Opcode::named_barrier_sync:
        return step.operand(1, lane) == 0;
    default:
        return step.instruction->opcode == isa::Opcode::barrier_count ||
               step.instruction->opcode == isa::Opcode::cluster_wait ||
               step.instruction->opcode == isa::Opcode::grid_barrier;
    }
}

} // namespace stagesim::sim::history
