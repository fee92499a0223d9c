#include "sim/checks/clusters.hpp"

#include "sim/launch/clusters.hpp"

#include <fmt/format.h>
#include <ranges>

namespace stagesim::sim::checks {
namespace {

Site site_of_visit(const AddressUse& touch) {
    static constexpr std::array roles{"read", "write", "use"};
    return {touch.instruction, roles[static_cast<unsigned>(touch.purpose)]};
}

} // namespace

void ClusterChecker::on(const GroupStarted& /*event*/) {
    visits_.clear();
}

void ClusterChecker::visit(const AddressUse& touch, Actor actor, Peer owner) {
    const Ordering& ordering = context_.ordering;
    if (!ordering.is_active()) {
        return;
    }
    const Moment now = ordering.now(actor);
    at_owner(*this, owner).visits_[{now.group, actor}] = {touch, now};

    const Moment start{static_cast<std::uint32_t>(group_.cluster.owner(owner).number()), actors::group_start,
                       1};
    if (ordering.knows(touch.actor, ordering.view_of_waits(), start)) {
        return;
    }
    const Site site = site_of_visit(touch);
    log_.add(Kind::data_race, site, [&] {
        return Description{{acting(site, touch.actor)},
                           touch.address,
                           fmt::format("{} {}s {} of {} on {}, and that block may not have started",
                                       name_of(touch.actor), site.role, launch_.element_name(touch.address),
                                       launch_.group_name(start.group), launch_.line_name(site.instruction)),
                           "A block's shared memory exists only while it runs. Pass the cluster's barrier "
                           "before the first use of another block's."};
    });
}

void ClusterChecker::on(const MemoryAccess& event) {
    const Access& access = event.access;
    for (const unsigned lane : EachLane(access.peer ? access.lanes : 0)) {
        const std::uint32_t item = access.first_item + lane;
        visit({access.instruction, item, purpose_of(access.use),
               launch_.space[access.array].base + access.offsets[lane]},
              item, access.peer);
    }
}

void ClusterChecker::on(const OperationStarted& event) {
    const Operation& copy = event.operation;
    if (copy.destination.footprint.empty() || !copy.destination.footprint.front().peer) {
        return;
    }
    const auto visit_side = [&](const Operation::Side& side, AddressUse::Purpose purpose) {
        const Pieces& run = side.footprint.front();
        if (const launch::BoundArray& array = launch_.space[run.array];
            !run.is_empty() && array.space == isa::Space::local) {
            visit({copy.instruction, copy.starter, purpose, array.base + run.offset}, side.queue, run.peer);
        }
    };
    visit_side(copy.source, AddressUse::Purpose::read);
    visit_side(copy.destination, AddressUse::Purpose::write);
}

void ClusterChecker::on(const MbarrierUsed& event) {
    if (const MbarrierCall& call = event.call; call.peer) {
        visit({call.instruction, call.item, AddressUse::Purpose::mbarrier, call.address}, call.item,
              call.peer);
    }
}

void ClusterChecker::report_early_exit(const AddressUse& touch, std::uint64_t visitor, std::uint64_t owner) {
    const Site site = site_of_visit(touch);
    const auto last_exit = std::ranges::find(launch_.instructions | std::views::reverse, isa::Opcode::exit,
                                             &isa::Instruction::opcode);
    const Site exit{static_cast<std::uint32_t>(last_exit.base() - launch_.instructions.begin() - 1), "exit"};
    log_.add(Kind::data_race, site, last_exit.base() == launch_.instructions.begin() ? site : exit, [&] {
        return Description{{{site, visitor, touch.actor}},
                           touch.address,
                           fmt::format("{} {}s {} of {} on {}, and that block may have ended by then",
                                       launch_.actor_name(visitor, touch.actor), site.role,
                                       launch_.element_name(touch.address), launch_.group_name(owner),
                                       launch_.line_name(site.instruction)),
                           "A block's shared memory exists only while it runs. Let all blocks pass the "
                           "cluster's barrier before they end."};
    });
}

void ClusterChecker::on(const GroupFinished& /*event*/) {
    for (const auto& [visitor, visit] : visits_) {
        if (!context_.ordering.has_any_waited_for(visit.moment)) {
            report_early_exit(visit.touch, visit.moment.group, group_.number());
        }
    }
}

void ClusterChecker::on(const AbsentPeer& event) {
    const Launch& range = launch_.range;
    if (event.rank < range.cluster.count()) {
        const std::uint64_t cluster = launch::cluster_of(range, group_.number());
        return report_early_exit(event.touch, group_.number(),
                                 launch::group_of_cluster(range, cluster, event.rank));
    }
    const Site site = site_of_visit(event.touch);
    log_.add(Kind::out_of_bounds, site, [&] {
        return Description{{acting(site, event.touch.actor)},
                           event.touch.address,
                           fmt::format("{} {}s {} in the block of rank {}{}, but its cluster has {} block{}",
                                       name_of(event.touch.actor), site.role,
                                       launch_.element_name(event.touch.address), event.rank,
                                       event.rank == isa::largest_cluster ? " or more" : "",
                                       range.cluster.count(), range.has_clusters() ? "s" : ""),
                           "A rank must be less than the number of blocks in the cluster. Check the rank, "
                           "and the cluster's size in the launch."};
    });
}

void ClusterChecker::on(const PeerOutOfReach& event) {
    const Site site = site_of_visit(event.touch);
    log_.add(Kind::out_of_bounds, site, [&] {
        return Description{
            .parties = {acting(site, event.touch.actor)},
            .message = fmt::format("{} {}s another block's shared memory with an instruction for its own",
                                   name_of(event.touch.actor), site.role),
            .explanation = "An address from mapa needs .shared::cluster, where the instruction has .shared."};
    });
}

void ClusterChecker::on(const RepeatedClusterArrival& event) {
    const Site site{event.where.instruction, "barrier"};
    const std::uint32_t item = event.where.lowest_item();
    log_.add(Kind::barrier_divergence, site, [&] {
        return Description{
            .parties = {acting(site, item)},
            .message = fmt::format(
                "{} arrives at the cluster's barrier again on {}, and has not waited since its last arrival",
                name_of(item), launch_.line_name(site.instruction)),
            .explanation = "Follow each arrival by a wait, before the next."};
    });
}

} // namespace stagesim::sim::checks
