#include "sim/checks/attempt.hpp"

#include "sim/checks/acknowledgements.hpp"
#include "sim/checks/addresses.hpp"
#include "sim/checks/buffers.hpp"
#include "sim/checks/clusters.hpp"
#include "sim/checks/copies.hpp"
#include "sim/checks/data/dependence.hpp"
#include "sim/checks/deadlocks.hpp"
#include "sim/checks/divergence.hpp"
#include "sim/checks/group_copy_calls.hpp"
#include "sim/checks/images.hpp"
#include "sim/checks/mbarriers.hpp"
#include "sim/checks/products.hpp"
#include "sim/checks/races/happens_before.hpp"
#include "sim/checks/races/mbarrier_ordering.hpp"
#include "sim/checks/races/named_barrier_ordering.hpp"
#include "sim/checks/races/race_checker.hpp"
#include "sim/checks/races/replay_checker.hpp"
#include "sim/checks/touches.hpp"
#include "sim/checks/values.hpp"

namespace stagesim::sim::checks {
namespace {

template <class Checker, class Happened>
concept ListensTo = requires(Checker& checker, const Happened& happened) { checker.on(happened); };

/// When the checkers end a launch in the middle of a work-group.
struct Stops {
    bool at_first_fault = false;
    std::uint64_t at_races_in_group = 0;
};

/// A base class, so that it is built before the checkers.
struct SharedContext {
    CheckerContext shared;
};

/// Passes each event, in order, to the checkers that have a member `on` for it. The choice is made at compile
/// time. The checkers are base classes, so that Checker::at_owner can find them.
template <class... Checkers>
class CheckerSet final : public Listener, SharedContext, public Checkers... {
public:
    CheckerSet(CheckerContext context, CheckerResults& of_launch, Stops stops)
        : SharedContext{std::move(context)}, Checkers(shared)..., of_launch_(of_launch), stops_(stops) {}

    void hear(const Event& event) override {
        std::visit([this](const auto& happened) { pass_on(happened); }, event);
        if (CheckerResults& own = shared.gathered; !own.faults.is_empty()) [[unlikely]] {
            own.has_cut_group_short = own.faults.races_in_group() >= stops_.at_races_in_group;
            wants_stop =
                wants_stop || own.has_cut_group_short || (stops_.at_first_fault && own.faults.has_errors());
        }
    }

    Delivery take_results() override {
        CheckerResults& own = shared.gathered;
        if (own.faults.is_empty() && own.synchronizations.empty() && own.acks_relied_on.empty() &&
            own.passed_limit.empty() && own.reach.entries().empty()) {
            return {};
        }
        const auto taken = std::make_shared<CheckerResults>(shared.launch);
        taken->add(own, 1);
        own.clear();
        return [&of_launch = of_launch_, taken](std::uint64_t times) {
            of_launch.add(*taken, times);
        };
    }

private:
    template <class Happened>
    void pass_on(const Happened& happened) {
        if constexpr (std::is_same_v<Happened, GroupStarted>) {
            shared.gathered.faults.begin_group(shared.group.number());
        }
        const auto offer = [&](auto& checker) {
            if constexpr (ListensTo<decltype(checker), Happened>) {
                checker.on(happened);
            }
        };
        (offer(static_cast<Checkers&>(*this)), ...);
    }

    CheckerResults& of_launch_;
    Stops stops_;
};

template <class... More>
using CheckersWith = CheckerSet<AddressChecker, ValueChecker, DivergenceChecker, DeadlockChecker, CopyChecker,
                                GroupCopyCallChecker, MbarrierChecker, AcknowledgementChecker, BufferChecker,
                                ImageChecker, ProductChecker, ClusterChecker, TouchRecorder, More...>;
/// Those before HappensBefore see the order as it was before the event.
using AllCheckers =
    CheckersWith<RaceChecker, ReplayChecker, NamedBarrierOrdering, HappensBefore, MbarrierOrdering>;

template <class Happened, class... Checkers>
constexpr bool is_heard(const CheckerSet<Checkers...>* /*set*/) {
    constexpr bool is_for_observers =
        std::is_same_v<Happened, GroupSuspended> || std::is_same_v<Happened, GroupResumed>;
    return is_for_observers || (ListensTo<Checkers, Happened> || ...);
}

template <class... Happened>
constexpr bool are_all_heard(const std::variant<Happened...>* /*event*/) {
    return (is_heard<Happened>(static_cast<AllCheckers*>(nullptr)) && ...);
}

static_assert(are_all_heard(static_cast<Event*>(nullptr)),
              "an event of the machine has no checker that listens to it");

class CheckerFactory final : public ListenerFactory {
public:
    CheckerFactory(const CheckedLaunch& launch, const ExecutionOptions& options, const Request& request,
                   const Setup& setup)
        : gathered(launch), launch_(launch), request_(request), enough_races_(setup.enough_races) {
        if (setup.plan != nullptr && !setup.is_trusted) {
            shadow.emplace(launch, *setup.plan, options.limits.shadow_bytes, is_abandoned);
        }
    }

    std::unique_ptr<Listener> make_listener(const WorkGroup& group) override {
        const bool can_communicate = shadow && shadow->plan.is_sequential;
        Ordering ordering({.items = static_cast<std::uint32_t>(launch_.range.local.count()),
                           .wavefront_width = group.configuration.wavefront_width,
                           .is_active = shadow && shadow->needs_ordering,
                           .has_wavefront_scope = has_narrow_scope(launch_),
                           .separates_spaces = !launch_.is_cuda(),
                           .has_relaxed_waits = shadow && shadow->has_relaxed_waits,
                           .ignores_hand_overs = request_.ignores_hand_overs,
                           .device_releases = can_communicate ? &shadow->device_releases : nullptr,
                           .range = launch_.range});
        CheckerContext context{launch_,
                               group,
                               shadow ? &*shadow : nullptr,
                               request_.ignored_fences,
                               CheckerResults(launch_),
                               std::move(ordering)};
        // A launch that is cut short runs again, which saves time only if most of it was still to come.
        constexpr std::uint64_t fewest_groups_to_cut = 4;
        const bool may_cut = launch_.range.groups().count() >= fewest_groups_to_cut;
        const Stops stops{request_.stops_at_first_fault,
                          may_cut ? enough_races_ / fewest_groups_to_cut : ~std::uint64_t{0}};
        if (shadow) {
            return std::make_unique<AllCheckers>(std::move(context), gathered, stops);
        }
        return std::make_unique<CheckersWith<>>(std::move(context), gathered, stops);
    }

    bool wants_early_end() const override { return gathered.faults.racing_accesses() >= enough_races_; }

    CheckerResults gathered;
    std::optional<LaunchShadow> shadow;

private:
    const CheckedLaunch& launch_;
    const Request& request_;
    std::uint64_t enough_races_;
};

std::vector<bool> racing_instructions(const CheckedLaunch& launch, const Plan* plan) {
    std::vector<bool> races(plan == nullptr || plan->racing_lines.empty() ? 0 : launch.instructions.size());
    for (std::uint32_t instruction = 0; instruction < races.size(); ++instruction) {
        races[instruction] = plan->racing_lines.contains(launch.line_key(instruction));
    }
    // An unwritten address or divisor is followed, so that it causes no further finding.
    const bool would_mislead =
        !races.empty() && find_dependence(launch, {.is_free = std::vector<bool>(launch.space.arrays().size()),
                                                   .loads_anything = races,
                                                   .ignored = {Flow::branches, Flow::atomics, Flow::choices,
                                                               Flow::hand_overs}});
    return would_mislead ? std::vector<bool>() : races;
}

} // namespace

bool Results::has_errors() const {
    return std::ranges::any_of(faults, is_error);
}

void Results::add(Fault fault) {
    const auto place = std::ranges::upper_bound(faults, fault.kind, {}, &Fault::kind);
    faults.insert(place, std::move(fault));
}

std::set<std::uint32_t> Results::racing_lines(const CheckedLaunch& launch) const {
    std::set<std::uint32_t> lines;
    for (const Fault& fault : faults) {
        if (!is_race(fault.kind)) {
            continue;
        }
        for (const Site& site : fault.sites) {
            lines.insert(launch.line_key(site.instruction));
        }
    }
    return lines;
}

Results attempt(const CheckedLaunch& launch, const ExecutionOptions& options, const Request& request,
                const Setup& setup) {
    const bool looks_for_races = setup.plan != nullptr;
    const Configuration configuration{.groups = request.groups,
                                      .wavefront_width = setup.wavefront_width,
                                      .pack_size = setup.pack_size,
                                      .is_sequential = looks_for_races && setup.plan->is_sequential,
                                      .yields_after_signals = looks_for_races && !request.runs_ahead,
                                      .delays_acknowledgements =
                                          (looks_for_races || request.observer != nullptr) &&
                                          options.acks == Acks::manual,
                                      .watches_sums = looks_for_races,
                                      .work_cap = request.work_cap,
                                      .observer = request.observer,
                                      .pacing = request.pacing,
                                      .may_replay = looks_for_races,
                                      .racing_instructions = racing_instructions(launch, setup.plan)};
    CheckerFactory listeners(launch, options, request, setup);
    DispatchResult dispatched = dispatch(launch, options, configuration, listeners);

    const bool is_interrupted = options.monitor != nullptr && options.monitor->stop_requested;
    Results results{std::move(dispatched.totals),
                    listeners.gathered.faults.sorted(),
                    dispatched.finished,
                    !dispatched.finished && is_interrupted,
                    std::move(listeners.gathered.synchronizations),
                    std::move(listeners.gathered.acks_relied_on),
                    listeners.gathered.has_cut_group_short ? 0 : dispatched.groups_run};
    results.passed_limit = std::move(listeners.gathered.passed_limit);
    results.reach = listeners.gathered.reach.entries();
    results.branches = std::move(dispatched.branches);
    results.has_unwritten_values = dispatched.has_unwritten_values;
    results.arrangement = {setup.wavefront_width, setup.pack_size, configuration.is_sequential};
    if (listeners.is_abandoned && !is_interrupted && listeners.shadow) {
        results.stricter_plan = listeners.shadow->next_plan();
        results.stricter_plan->is_sequential |= dispatched.needs_sequence;
    }
    return results;
}

} // namespace stagesim::sim::checks
