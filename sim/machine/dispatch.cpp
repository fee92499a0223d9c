#include "sim/machine/dispatch.hpp"

#include "sim/machine/running_launch.hpp"

#include <numeric>

namespace stagesim::sim::machine {

void Totals::add(const Totals& later) {
    printed.append(later.printed, 0, most_printed_bytes - printed.size());
    executed += later.executed;
    work += later.work;
}

RunningLaunch::RunningLaunch(const KernelLaunch& launch, const ExecutionOptions& options,
                             const Configuration& configuration, ListenerFactory& listeners)
    : launch(launch), options(options), configuration(configuration), listeners(listeners),
      code(launch.executable.code(
          std::min<std::uint64_t>(configuration.wavefront_width, launch.range.local.count()))),
      constants(bind_constants(code, launch.invocation, launch.space)),
      grid_barrier(configuration.groups.empty() ? launch.range.groups().count()
                                                : configuration.groups.size()),
      group_count_(grid_barrier.groups()) {
    if (options.schedule.order == Schedule::Order::reverse) {
        first_group_ = group_step_ = group_count_ - 1;
    } else if (options.schedule.order == Schedule::Order::random) {
        // A step that is coprime with the count visits every work-group exactly once.
        constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        const std::uint64_t scrambled = (options.schedule.seed + 1) * golden_ratio;
        first_group_ = (scrambled >> 32) % group_count_;
        for (group_step_ = scrambled % group_count_; std::gcd(group_step_, group_count_) != 1;) {
            ++group_step_;
        }
    }
    if (options.monitor != nullptr) {
        options.monitor->groups_done = 0;
        options.monitor->groups_total = group_count_;
    }
}

std::uint64_t RunningLaunch::group_at(std::uint64_t place) const {
    return configuration.groups.empty() ? (first_group_ + place * group_step_) % group_count_
                                        : configuration.groups[place];
}

std::uint64_t RunningLaunch::chunk_groups() const {
    // Enough chunks to balance the threads' load, and few enough that handing them out costs nothing.
    constexpr std::uint64_t most_chunks = 512;
    return (group_count_ + most_chunks - 1) / most_chunks;
}

void RunningLaunch::note_done(std::uint64_t groups) const {
    if (options.monitor != nullptr) {
        options.monitor->groups_done.fetch_add(groups, std::memory_order_relaxed);
    }
}

bool RunningLaunch::ends_after(std::uint64_t groups) const {
    return groups % chunk_groups() == 0 && groups < group_count_ / 2 && listeners.wants_early_end();
}

DispatchResult dispatch(const KernelLaunch& launch, const ExecutionOptions& options,
                        const Configuration& configuration, ListenerFactory& listeners) {
    RunningLaunch running(launch, options, configuration, listeners);
    if (configuration.observer != nullptr) {
        configuration.observer->on_launch_start();
    }
    if (configuration.pacing.driver) {
        return dispatch_by_driver(running);
    }
    const bool is_sequential = configuration.is_sequential || configuration.observer != nullptr ||
                               launch.program.needs_cooperative_launch;
    return is_sequential ? dispatch_in_sequence(running) : dispatch_in_parallel(running);
}

} // namespace stagesim::sim::machine
