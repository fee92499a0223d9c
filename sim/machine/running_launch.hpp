#pragma once

#include "sim/machine/dispatch.hpp"
#include "sim/machine/instructions/grid_barrier.hpp"

namespace stagesim::sim::machine {

struct Cluster;

/// What all work-groups share while a launch runs.
class RunningLaunch {
public:
    RunningLaunch(const KernelLaunch& launch, const ExecutionOptions& options,
                  const Configuration& configuration, ListenerFactory& listeners);

    const KernelLaunch& launch;
    const ExecutionOptions& options;
    const Configuration& configuration;
    ListenerFactory& listeners;
    const Code& code;
    const std::vector<Code::Line> constants;
    /// The place, in execution order, of the earliest work-group that cannot finish. Later groups are
    /// discarded.
    std::atomic<std::uint64_t> last_place = ~std::uint64_t{0};
    /// Configuration::groups, with the rest of their clusters.
    const std::vector<std::uint64_t> chosen_groups;
    GridBarrier grid_barrier;
    /// See DispatchResult.
    std::vector<std::atomic<std::uint8_t>> branches;
    std::atomic<bool> has_unwritten_values = false;

    std::uint64_t group_count() const { return group_count_; }
    /// The linear number of the work-group that runs at this place in the order.
    std::uint64_t group_at(std::uint64_t place) const;
    /// The cluster that the work-group at this place joins; null if the kernel cannot tell. The members of a
    /// cluster have consecutive places, and must begin in that order.
    std::shared_ptr<Cluster> cluster_at(std::uint64_t place);
    bool is_sequential() const {
        return configuration.is_sequential || configuration.observer != nullptr || launch.needs_sequence();
    }
    /// How many threads share the work-groups.
    unsigned threads() const;
    /// How many work-groups a thread takes at a time.
    std::uint64_t chunk_groups() const;
    /// Adds to the monitor's count of finished work-groups.
    void note_done(std::uint64_t groups) const;
    /// Whether to end the launch after the first `groups` work-groups. It is true only at the end of a chunk,
    /// so that parallel and sequential dispatch stop at the same place.
    bool ends_after(std::uint64_t groups) const;

    bool is_interrupted() const {
        return options.monitor != nullptr && options.monitor->stop_requested.load(std::memory_order_relaxed);
    }

    /// Whether the results of the work-group at this place are still needed.
    bool wants(std::uint64_t place) const {
        return place <= last_place.load(std::memory_order_relaxed) && !is_interrupted() &&
               !listeners.is_abandoned.load(std::memory_order_relaxed);
    }

private:
    std::uint64_t group_count_;
    /// Without clusters, each work-group counts as one.
    std::uint64_t cluster_count_;
    std::uint64_t first_cluster_ = 0;
    std::uint64_t cluster_step_ = 1;
    bool sees_clusters_;
    std::shared_ptr<Cluster> latest_cluster_;
};

// The ways to run the work-groups.
DispatchResult dispatch_in_parallel(RunningLaunch& running);
DispatchResult dispatch_in_sequence(RunningLaunch& running);
DispatchResult dispatch_by_driver(RunningLaunch& running);

} // namespace stagesim::sim::machine
