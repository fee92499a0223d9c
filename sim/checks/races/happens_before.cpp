#include "sim/checks/races/happens_before.hpp"

namespace stagesim::sim::checks {

std::uint32_t fences_in_force(const CheckerContext& context, const BarrierPassed& barrier) {
    std::uint32_t fences = barrier.fences;
    if (!context.ignored_fences.empty()) {
        fences &= ~context.ignored_fences[barrier.instruction];
    }
    // The members of a pack are different work-groups, whose global accesses no barrier orders.
    return context.group.configuration.pack_size > 1 ? fences & isa::local_fence : fences;
}

void HappensBefore::on(const GroupStarted& /*event*/) {
    ordering_.begin_group(static_cast<std::uint32_t>(group_.number()), group_.size().count());
    if (launch_.range.has_clusters() || context_.shadow->has_cluster_barriers) {
        ordering_.join_cluster(at_owner(*this, 0).ordering_);
    }
    for (auto& [queue, groups] : commit_groups_) {
        groups.clear();
    }
}

void HappensBefore::on(const BarrierPassed& event) {
    if (!context_.ignored_fences.empty()) {
        context_.gathered.synchronizations.insert(event.instruction);
    }
    ordering_.barrier(fences_in_force(context_, event));
}

void HappensBefore::on(const GridBarrierReached& /*event*/) {
    // After the work-group's own barrier, any of its work-items knows what all have done.
    context_.shadow->before_next_grid_barrier.join(ordering_.release(0, 1));
}

void HappensBefore::on(const GridBarrierPassed& /*event*/) {
    ordering_.acquire_in_whole_group(context_.shadow->before_last_grid_barrier);
}

void HappensBefore::on(const ClusterBarrierReached& event) {
    ordering_.arrive_in_cluster(event.where, launch_.instructions[event.where.instruction]->attributes.order);
}

void HappensBefore::on(const ClusterBarrierCompleted& /*event*/) {
    ordering_.complete_cluster_barrier();
}

void HappensBefore::on(const ClusterBarrierPassed& event) {
    ordering_.pass_cluster_barrier(event.where);
}

void HappensBefore::on(const LanesSynchronized& event) {
    const LanesAt& where = event.where;
    ordering_.acquire(where.first_item, where.lanes, ordering_.release(where.first_item, where.lanes),
                      event.fences);
}

void HappensBefore::on(const FencePassed& event) {
    const isa::Attributes& attributes = launch_.instructions[event.where.instruction]->attributes;
    for (const unsigned lane : EachLane(event.where.lanes)) {
        ordering_.fence(event.where.first_item + lane, event.fences, attributes.order, attributes.scope);
    }
}

void HappensBefore::on(const ProxyFencePassed& event) {
    const LanesAt& where = event.where;
    ordering_.proxy_fence(where.first_item, where.lanes,
                          launch_.instructions[where.instruction]->attributes.space);
}

void HappensBefore::on(const QueueCommitted& event) {
    if (!ordering_.is_active()) {
        return;
    }
    VectorClock completion = ordering_.completion(event.queue);
    if (actors::is_product_queue(event.queue)) {
        // A product completes only after all four warps have started it.
        const std::uint32_t first = (event.queue - actors::products_of(0)) * isa::warpgroup_items;
        for (std::uint32_t item = first; item < first + isa::warpgroup_items; item += isa::warp_lanes) {
            completion[View::waits].join(
                ordering_.release(item, group_.wavefront_of(item).live)[View::waits]);
        }
    }
    commit_groups_[event.queue].push_back(std::move(completion));
}

void HappensBefore::on(const QueueAwaited& event) {
    const Wait& wait = event.wait;
    if (!ordering_.is_active()) {
        return;
    }
    if (wait.waiter == actors::whole_group) {
        ordering_.acquire_in_whole_group(ordering_.completion(wait.queue));
    } else if (wait.commit_groups > 0) {
        std::vector<VectorClock>& groups = commit_groups_[wait.queue];
        for (std::uint32_t done = 0; done < wait.waiters; done += isa::warp_lanes) {
            const Wavefront& wavefront = group_.wavefront_of(wait.waiter + done);
            ordering_.acquire(wait.waiter + done, wait.waiters == 1 ? 1 : wavefront.existing,
                              groups[wait.commit_groups - 1]);
        }
        if (context_.shadow->has_collective_copies && wait.queue == actors::async_copies_of(wait.waiter)) {
            ordering_.note_own_wait(wait.waiter, groups[wait.commit_groups - 1]);
        }
        groups.erase(groups.begin(), groups.begin() + static_cast<std::ptrdiff_t>(wait.commit_groups));
    }
}

} // namespace stagesim::sim::checks
