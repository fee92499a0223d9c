#include "sim/machine/cluster.hpp"

#include "isa/program/opcode_families.hpp"
#include "sim/machine/work_group.hpp"

namespace stagesim::sim::machine {

void ClusterMember::join(std::shared_ptr<Cluster> cluster) {
    cluster_ = std::move(cluster);
    if (cluster_ != nullptr) {
        rank_ = cluster_->members.size();
        cluster_->members.push_back(&group_);
        counts_.assign(group_.wavefronts.size(), {});
        waiters_.clear();
    }
}

void ClusterMember::leave() {
    if (cluster_ != nullptr) {
        cluster_->members[rank_] = nullptr;
    }
}

std::optional<ClusterMember::Destination> ClusterMember::resolve(const AddressUse& touch) const {
    const std::optional<unsigned> rank = cluster_ != nullptr ? isa::rank_of(touch.address) : std::nullopt;
    const Region* const region = rank ? group_.memory.find(touch.address) : nullptr;
    if (region == nullptr || region->space != isa::Space::local) {
        return Destination{touch.address};
    }
    AddressUse at_owner = touch;
    at_owner.address = isa::without_rank(touch.address);
    if (*rank >= cluster_->members.size() || cluster_->members[*rank] == nullptr) {
        group_.tell(AbsentPeer{at_owner, *rank});
        return std::nullopt;
    }
    return Destination{at_owner.address, *rank == rank_ ? Peer() : Peer(*rank)};
}

void ClusterMember::use_barrier(Wavefront& wavefront, std::span<const Batch> batches) {
    const Decoded& operation = group_.code.operations[batches.front().position];
    Counts& counts = counts_[wavefront.number];
    switch (isa::as<isa::ClusterBarrierOpcode>(operation.instruction->opcode)) {
    case isa::ClusterBarrierOpcode::cluster_arrive:
        if (const LanesAt where{operation.index, wavefront.first_item, wavefront.live};
            counts.arrivals > counts.waits) {
            group_.tell(RepeatedClusterArrival{where});
        } else {
            ++counts.arrivals;
            ++group_.progress.changes;
            group_.tell(ClusterBarrierReached{where});
        }
        for (const Batch& batch : batches) {
            wavefront.make_ready({batch.position + 1, batch.lanes});
        }
        return;
    case isa::ClusterBarrierOpcode::cluster_wait:
        ++counts.waits;
        for (const Batch& batch : batches) {
            waiters_.push_back({&wavefront, batch});
        }
        return;
    }
}

bool ClusterMember::have_all_arrived() const {
    const auto has_arrived = [&](const Wavefront& wavefront) {
        return wavefront.live == 0 || counts_[wavefront.number].arrivals > cluster_->phase;
    };
    return std::ranges::all_of(group_.wavefronts, has_arrived);
}

bool ClusterMember::release_complete() {
    if (waiters_.empty()) {
        return false;
    }
    const auto is_ready = [](const WorkGroup* member) {
        return member == nullptr || member->cluster.have_all_arrived();
    };
    if (std::ranges::all_of(cluster_->members, is_ready)) {
        ++cluster_->phase;
        group_.tell(ClusterBarrierCompleted{});
    }
    const auto may_go_on = [&](const Waiter& waiter) {
        return counts_[waiter.wavefront->number].waits <= cluster_->phase;
    };
    for (const Waiter& waiter : waiters_) {
        if (const auto& [wavefront, batch] = waiter; may_go_on(waiter)) {
            group_.tell(ClusterBarrierPassed{
                {group_.code.operations[batch.position].index, wavefront->first_item, batch.lanes}});
            wavefront->make_ready({batch.position + 1, batch.lanes});
            ++group_.progress.changes;
        }
    }
    return std::erase_if(waiters_, may_go_on) != 0;
}

} // namespace stagesim::sim::machine
