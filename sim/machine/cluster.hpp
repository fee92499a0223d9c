#pragma once

#include "sim/machine/violations.hpp"
#include "sim/machine/wavefront.hpp"

#include <memory>

namespace stagesim::sim::machine {

class WorkGroup;

/// What the work-groups of a cluster share. They all run on one thread.
struct Cluster {
    /// By rank. A work-group that has ended is null.
    std::vector<WorkGroup*> members;
    /// How often the barrier has completed.
    std::uint64_t phase = 0;
};

/// A work-group's part in its cluster: the way to the others' local memory, and the barrier.
class ClusterMember {
public:
    /// Where an address leads, once its window is taken off.
    struct Destination {
        std::uint64_t address = 0;
        Peer peer{};
    };

    struct Waiter {
        Wavefront* wavefront = nullptr;
        Batch batch;
    };

    explicit ClusterMember(WorkGroup& group) : group_(group) {}

    /// Takes the next rank. The cluster is null in a launch whose work-groups cannot tell that they have one.
    void join(std::shared_ptr<Cluster> cluster);
    void leave();

    bool exists() const { return cluster_ != nullptr; }
    unsigned rank() const { return rank_; }
    bool has_peers() const { return cluster_ != nullptr && cluster_->members.size() > 1; }
    /// The work-group whose local memory it is. A peer must not have ended.
    WorkGroup& owner(Peer peer) const { return peer ? *cluster_->members[*peer] : group_; }

    /// Returns nothing, after an AbsentPeer, if the address leads into the window of no running work-group.
    std::optional<Destination> resolve(const AddressUse& touch) const;

    /// Executes an arrival or a wait. The batches together must hold all the wavefront's live lanes.
    void use_barrier(Wavefront& wavefront, std::span<const Batch> batches);
    /// Lets the wavefronts go on whose barrier is complete. Returns whether there were any.
    bool release_complete();
    const std::vector<Waiter>& waiters() const { return waiters_; }

private:
    /// How often a wavefront has done each.
    struct Counts {
        std::uint64_t arrivals = 0;
        std::uint64_t waits = 0;
    };

    bool have_all_arrived() const;

    WorkGroup& group_;
    std::shared_ptr<Cluster> cluster_;
    unsigned rank_ = 0;
    /// By the wavefront's number.
    std::vector<Counts> counts_;
    std::vector<Waiter> waiters_;
};

} // namespace stagesim::sim::machine
