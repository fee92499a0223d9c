#include "sim/trials/launcher.hpp"

#include "sim/trials/packing.hpp"

#include <fmt/format.h>

namespace stagesim::sim::trials {
namespace {

using checks::Plan;
using checks::Request;
using checks::Results;

constexpr unsigned pack_share_of_limit = 8;
/// The racing accesses after which a launch is cut short. Counting them takes about as long as a small
/// launch.
constexpr std::uint64_t enough_races = 100'000;

std::string partial_count_note(const checks::CheckedLaunch& launch, std::uint64_t groups) {
    if (groups == 0) {
        return " The count is that of the launch's beginning.";
    }
    return fmt::format(" The count is that of the first {} of {} {}s.", groups, launch.range.groups().count(),
                       launch.group_word());
}

} // namespace

bool Launcher::may_regroup_lanes(const Request& request) const {
    const auto may_poll = [](const isa::Instruction* instruction) {
        return instruction->attributes.is_volatile ||
               (instruction->opcode == isa::Opcode::atomic && !instruction->results.empty());
    };
    // In lockstep it matters whether a waiting lane shares a wavefront with the lane that it waits for.
    if (options_.runs_in_lockstep && std::ranges::any_of(launch_.instructions, may_poll)) {
        return false;
    }
    return request.observer == nullptr && options_.acks == Acks::automatic &&
           options_.schedule.order == Schedule::Order::forward;
}

unsigned Launcher::wavefront_width(const Request& request, const Plan& plan) const {
    // Wide wavefronts are quicker to simulate, but a race must show as it would on the device.
    const bool may_widen = may_regroup_lanes(request) && !plan.has_exact_array() &&
                           (plan.racing_lines.empty() || pack_size_ > 1) && !notices_wavefront_width(launch_);
    return may_widen ? memory::most_lanes : options_.lanes();
}

Results Launcher::run(const Request& request) {
    if (std::optional<Results> clean = run_in_packs(request, {})) {
        return std::move(*clean);
    }
    Results results = run_until_strict_enough(request, Plan(launch_), true);
    return results.groups_until_enough_races ? run_past_known_races(request, std::move(results)) : results;
}

/// Runs the launch with its work-groups packed. Returns nothing unless that is possible and the launch is
/// clean, but for races on these lines.
std::optional<Results> Launcher::run_in_packs(const Request& request,
                                              const std::set<std::uint32_t>& racing_lines) {
    const unsigned pack_size =
        request.groups.empty() && may_regroup_lanes(request) ? groups_per_pack(launch_) : 1;
    if (pack_size == 1) {
        return std::nullopt;
    }
    launch::Invocation invocation = launch_.invocation;
    invocation.launch.local.x *= pack_size;
    const checks::CheckedLaunch packed(launch_.executable, invocation);
    Request trial = request;
    trial.stops_at_first_fault = true;
    // An endless loop should not run to the limit twice.
    trial.work_cap =
        std::min(trial.work_cap, options_.limits.instructions_per_wavefront / pack_share_of_limit);
    Plan plan(packed);
    plan.racing_lines = racing_lines;
    Results results =
        Launcher(packed, options_, inputs_, pack_size).run_until_strict_enough(trial, plan, false);
    const bool is_clean = results.faults.empty() && (results.finished || results.interrupted);
    return is_clean ? std::optional(std::move(results)) : std::nullopt;
}

/// Naming races is slow, and further work-groups mostly repeat them. So the whole launch is only screened,
/// for races on other lines.
Results Launcher::run_past_known_races(const Request& request, Results beginning) {
    Plan plan(launch_);
    std::vector<checks::Fault> known;
    const auto is_local = [&](const checks::Fault& race) {
        return launch_.instructions[race.sites.front().instruction]->attributes.space == isa::Space::local;
    };
    Results results = std::move(beginning);
    while (const std::optional<std::uint64_t> groups = results.groups_until_enough_races) {
        const std::size_t lines_before = plan.racing_lines.size();
        plan.racing_lines.merge(results.racing_lines(launch_));
        for (checks::Fault& fault : results.faults) {
            if (is_race(fault.kind)) {
                fault.description.explanation += partial_count_note(launch_, *groups);
                known.push_back(std::move(fault));
            }
        }
        // A work-group that fits one wavefront races in a pack as it does alone.
        const bool may_pack =
            launch_.range.local.count() <= options_.lanes() && std::ranges::all_of(known, is_local);
        std::optional<Results> packed = may_pack ? run_in_packs(request, plan.racing_lines) : std::nullopt;
        results = packed ? std::move(*packed)
                         : run_until_strict_enough(request, plan, plan.racing_lines.size() > lines_before);
    }
    for (checks::Fault& race : known) {
        if (std::ranges::count(results.faults, race.key, &checks::Fault::key) == 0) {
            results.add(std::move(race));
        }
    }
    return results;
}

Results Launcher::run_until_strict_enough(const Request& request, Plan plan, bool may_cut_short) {
    plan.is_sequential |= launch_.needs_sequence();
    while (pack_size_ == 1 || !(plan.has_exact_array() || plan.is_sequential)) {
        checks::Setup setup{&plan, wavefront_width(request, plan), pack_size_};
        if (may_cut_short && request.groups.empty()) {
            setup.enough_races = enough_races;
        }
        inputs_.restore();
        Results results = attempt(launch_, options_, request, setup);
        if (results.stricter_plan) {
            plan = std::move(*results.stricter_plan);
            continue;
        }
        if (!results.finished) {
            // How far the other threads got is a matter of luck, so restore the inputs to keep the results
            // deterministic.
            inputs_.restore();
        }
        return results;
    }
    return {};
}

} // namespace stagesim::sim::trials
