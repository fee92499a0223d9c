#include "sim/machine/dispatch.hpp"

#include "sim/launch/clusters.hpp"
#include "sim/machine/cluster.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>

#include <numeric>
#include <set>

namespace stagesim::sim::machine {
namespace {

std::vector<std::uint64_t> in_whole_clusters(const Launch& launch, std::span<const std::uint64_t> groups) {
    if (!launch.has_clusters()) {
        return {groups.begin(), groups.end()};
    }
    std::vector<std::uint64_t> whole;
    std::set<std::uint64_t> clusters;
    for (const std::uint64_t group : groups) {
        const auto [cluster, is_new] = clusters.insert(launch::cluster_of(launch, group));
        for (unsigned rank = 0; is_new && rank < launch.cluster.count(); ++rank) {
            whole.push_back(launch::group_of_cluster(launch, *cluster, rank));
        }
    }
    return whole;
}

} // namespace

void Totals::add(const Totals& later) {
    printed.append(later.printed, 0, most_printed_bytes - printed.size());
    executed += later.executed;
    work += later.work;
    replayed_groups += later.replayed_groups;
}

RunningLaunch::RunningLaunch(const KernelLaunch& launch, const ExecutionOptions& options,
                             const Configuration& configuration, ListenerFactory& listeners)
    : launch(launch), options(options), configuration(configuration), listeners(listeners),
      code(launch.executable.code(
          std::min<std::uint64_t>(configuration.wavefront_width, launch.range.local.count()))),
      constants(bind_constants(code, launch.invocation, launch.space)),
      chosen_groups(in_whole_clusters(launch.range, configuration.groups)),
      grid_barrier(chosen_groups.empty() ? launch.range.groups().count() : chosen_groups.size()),
      branches(launch.instructions.size()), group_count_(grid_barrier.groups()),
      cluster_count_(group_count_ / launch.range.cluster.count()),
      sees_clusters_(isa::has_trait(launch.program, isa::Trait::sees_cluster | isa::Trait::bulk)) {
    if (options.schedule.order == Schedule::Order::reverse) {
        first_cluster_ = cluster_step_ = cluster_count_ - 1;
    } else if (options.schedule.order == Schedule::Order::random) {
        // A step that is coprime with the count visits every cluster exactly once.
        constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        const std::uint64_t scrambled = (options.schedule.seed + 1) * golden_ratio;
        first_cluster_ = (scrambled >> 32) % cluster_count_;
        for (cluster_step_ = scrambled % cluster_count_; std::gcd(cluster_step_, cluster_count_) != 1;) {
            ++cluster_step_;
        }
    }
    if (options.monitor != nullptr) {
        options.monitor->groups_done = 0;
        options.monitor->groups_total = group_count_;
    }
}

std::uint64_t RunningLaunch::group_at(std::uint64_t place) const {
    if (!chosen_groups.empty()) {
        return chosen_groups[place];
    }
    const std::uint64_t size = launch.range.cluster.count();
    const std::uint64_t cluster = (first_cluster_ + place / size * cluster_step_) % cluster_count_;
    return size == 1 ? cluster : launch::group_of_cluster(launch.range, cluster, place % size);
}

std::shared_ptr<Cluster> RunningLaunch::cluster_at(std::uint64_t place) {
    if (!launch.range.has_clusters()) {
        return sees_clusters_ ? std::make_shared<Cluster>() : nullptr;
    }
    if (place % launch.range.cluster.count() == 0) {
        latest_cluster_ = std::make_shared<Cluster>();
    }
    return latest_cluster_;
}

std::uint64_t RunningLaunch::chunk_groups() const {
    // Enough chunks to balance the threads' load, and few enough that handing them out costs nothing.
    constexpr std::uint64_t most_chunks = 512;
    return (group_count_ + most_chunks - 1) / most_chunks;
}

unsigned RunningLaunch::threads() const {
    const std::uint64_t chunks = (group_count_ + chunk_groups() - 1) / chunk_groups();
    if (chunks == 1 || options.threads == 1 || is_sequential()) {
        return 1;
    }
    const std::uint64_t wanted = options.threads != 0 ? options.threads : tbb::info::default_concurrency();
    // TBB prints a warning if an arena asks for more threads than the process allows.
    const std::uint64_t allowed =
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return std::min({wanted, allowed, chunks});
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
    const auto without_driver = running.is_sequential() ? dispatch_in_sequence : dispatch_in_parallel;
    DispatchResult result =
        configuration.pacing.driver ? dispatch_by_driver(running) : without_driver(running);
    result.branches.assign(running.branches.begin(), running.branches.end());
    result.has_unwritten_values = running.has_unwritten_values;
    return result;
}

} // namespace stagesim::sim::machine
