#pragma once

#include "sim/checks/fault_log.hpp"
#include "sim/checks/races/launch_shadow.hpp"
#include "sim/checks/reach.hpp"

#include <set>

namespace stagesim::sim::checks {

/// What the checkers have gathered from some work-groups.
struct CheckerResults {
    explicit CheckerResults(const CheckedLaunch& launch) : faults(launch) {}

    /// Adds what was gathered from later work-groups, as if that had happened this many times.
    void add(const CheckerResults& later, std::uint64_t times) {
        faults.add_all(later.faults, times);
        reach.add_all(later.reach);
        synchronizations.insert(later.synchronizations.begin(), later.synchronizations.end());
        acks_relied_on.insert(later.acks_relied_on.begin(), later.acks_relied_on.end());
        has_cut_group_short = has_cut_group_short || later.has_cut_group_short;
        passed_limit = passed_limit.empty() ? later.passed_limit : passed_limit;
    }

    void clear() {
        faults.clear();
        reach.clear();
        synchronizations.clear();
        acks_relied_on.clear();
        passed_limit.clear();
        has_cut_group_short = false;
    }

    FaultLog faults;
    /// Empty unless ExecutionOptions::measures_reach is set.
    ReachLog reach;
    /// The `wait_ack` instructions that were executed, and also the barriers if a trial ignores any fences.
    std::set<std::uint32_t> synchronizations;
    std::set<std::uint32_t> acks_relied_on;
    /// See Outcome.
    std::string passed_limit;
    /// One work-group alone had Setup::enough_races.
    bool has_cut_group_short = false;
};

/// What the checkers of one WorkGroup share.
struct CheckerContext {
    const CheckedLaunch& launch;
    const WorkGroup& group;
    /// Null if races are not looked for.
    LaunchShadow* shadow;
    /// For each instruction, the fence flags that the checks ignore if it is a barrier. Empty if there are
    /// none.
    std::span<const std::uint8_t> ignored_fences;
    CheckerResults gathered;
    /// The happens-before relation. HappensBefore updates it, and any checker may query it.
    Ordering ordering;
};

/// The base of a family of checks. A checker has a member `on` for each event that it wants, and is listed in
/// attempt.cpp.
class Checker {
public:
    explicit Checker(CheckerContext& context)
        : context_(context), launch_(context.launch), group_(context.group), log_(context.gathered.faults) {}

protected:
    /// The Party for an actor of the current work-group, at the instruction that it is executing now.
    Party acting(Site site, Actor actor) const {
        const bool is_item = actor < actors::whole_group;
        return {site, group_.number(), actor,
                is_item ? passes_now(group_, site.instruction, actor) : LoopPasses()};
    }
    /// The Party for an earlier action, whose actor may be unknown and whose loop counts are not kept.
    Party earlier(Site site, std::optional<Actor> actor = std::nullopt) const {
        return {site, group_.number(), actor};
    }

    /// The checker of the same type that serves the work-group whose local memory it is.
    template <class Own>
    Own& at_owner(Own& own, Peer peer) const {
        return peer ? dynamic_cast<Own&>(group_.cluster.owner(peer).listener()) : own;
    }

    /// "work-item 3 of group 0"
    std::string name_of(Actor actor) const { return launch_.actor_name(group_.number(), actor); }
    std::string item_name(std::uint32_t item) const { return launch_.item_name(group_.number(), item); }
    std::string group_name() const { return launch_.group_name(group_.number()); }

    CheckerContext& context_;
    const CheckedLaunch& launch_;
    const WorkGroup& group_;
    FaultLog& log_;
};

} // namespace stagesim::sim::checks
