#include "sim/machine/launcher.hpp"

#include "sim/launch/validate.hpp"
#include "sim/machine/dispatch.hpp"
#include "sim/machine/packing.hpp"

#include <fmt/format.h>

namespace stagesim::sim::machine {
namespace {

constexpr unsigned width_without_device = 32;
constexpr unsigned pack_share_of_limit = 8;
/// Counting this many racing accesses takes about as long as a small launch.
constexpr std::uint64_t enough_races = 100'000;

} // namespace

void Run::add(checks::Fault fault) {
    const auto place = std::ranges::upper_bound(faults, fault.kind, {}, &checks::Fault::kind);
    faults.insert(place, std::move(fault));
}

std::set<std::uint32_t> Run::racing_lines(const checks::Subject& subject) const {
    std::set<std::uint32_t> lines;
    for (const checks::Fault& fault : faults) {
        if (!is_race(fault.kind)) {
            continue;
        }
        for (const checks::Site& site : fault.sites) {
            lines.insert(subject.line_key(site.instruction));
        }
    }
    return lines;
}

Launcher::Launcher(const checks::Subject& subject, const ExecutionOptions& options, GlobalMemory& memory,
                   unsigned pack_size)
    : subject_(subject), options_(options), memory_(memory), pack_size_(pack_size) {}

bool Launcher::may_regroup_lanes(const Request& request) const {
    return request.observer == nullptr && options_.acks == Acks::automatic &&
           options_.schedule.order == Schedule::Order::forward;
}

unsigned Launcher::wavefront_width(const Request& request, const checks::Plan& plan) const {
    // Wide wavefronts are quicker to simulate, but a race must show as it would on the device.
    if (may_regroup_lanes(request) && !plan.has_exact_array() && plan.racing_lines.empty() &&
        !notices_wavefront_width(subject_)) {
        return most_lanes;
    }
    return options_.wavefront_width != 0 ? std::min(options_.wavefront_width, most_lanes)
                                         : width_without_device;
}

Run Launcher::run(const Request& request) {
    const unsigned pack_size =
        request.groups.empty() && may_regroup_lanes(request) ? groups_per_pack(subject_) : 1;
    if (pack_size > 1) {
        launch::Invocation invocation = subject_.invocation;
        invocation.launch.local.x *= pack_size;
        const checks::Subject packed(subject_.program, invocation);
        Request trial = request;
        trial.stops_at_first_fault = true;
        // An endless loop should not run to the limit twice.
        trial.work_cap =
            std::min(trial.work_cap, options_.limits.instructions_per_wavefront / pack_share_of_limit);
        Run run = Launcher(packed, options_, memory_, pack_size)
                      .run_until_strict_enough(trial, checks::Plan(subject_.program));
        if (run.faults.empty() && (run.finished || run.interrupted)) {
            return run;
        }
    }
    Run run = run_until_strict_enough(request, checks::Plan(subject_.program));
    return run.groups_until_enough_races ? run_past_known_races(request, run) : run;
}

/// Naming races is slow, and further work-groups mostly repeat them. So the whole launch is only screened,
/// for races on other lines.
Run Launcher::run_past_known_races(const Request& request, const Run& beginning) {
    checks::Plan plan(subject_.program);
    plan.racing_lines = beginning.racing_lines(subject_);
    Run run = run_until_strict_enough(request, plan);
    for (const checks::Fault& known : beginning.faults) {
        if (is_race(known.kind) && std::ranges::count(run.faults, known.key, &checks::Fault::key) == 0) {
            checks::Fault race = known;
            race.description.explanation += fmt::format(
                " The count is that of the first {} of {} {}s.", *beginning.groups_until_enough_races,
                subject_.invocation.launch.groups().count(), subject_.group_word());
            run.add(std::move(race));
        }
    }
    return run;
}

Run Launcher::run_until_strict_enough(const Request& request, checks::Plan plan) {
    while (true) {
        if (pack_size_ > 1 && (plan.has_exact_array() || plan.is_sequential)) {
            return {.finished = false};
        }
        const unsigned width = wavefront_width(request, plan);
        if (std::exchange(code_width_, width) != width) {
            code_.emplace(subject_.program, subject_.invocation,
                          std::min<std::uint64_t>(width, subject_.invocation.launch.local.count()));
        }
        memory_.roll_back();
        std::optional<checks::LaunchShadow> shadow;
        if (request.observer == nullptr) {
            shadow.emplace(subject_, plan, options_.limits.shadow_bytes);
        }
        Attempt attempt{subject_, *code_,     options_, request,
                        width,    pack_size_, memory_,  shadow ? &*shadow : nullptr};
        if (plan.racing_lines.empty() && request.groups.empty()) {
            attempt.enough_races = enough_races;
        }
        Harvest harvest(subject_);
        const bool finished = dispatch(attempt, harvest);
        if (shadow && shadow->is_given_up() && !attempt.is_interrupted()) {
            plan = shadow->next_plan();
            continue;
        }
        if (!finished) {
            // How far other threads had got is a matter of luck, and results must not be.
            memory_.roll_back();
        }
        return {harvest.faults.sorted(),
                std::move(harvest.printed),
                finished,
                !finished && attempt.is_interrupted(),
                harvest.executed,
                harvest.work,
                std::move(harvest.synchronizations),
                std::move(harvest.acks_relied_on),
                attempt.groups_until_enough_races};
    }
}

Outcome to_outcome(const checks::Subject& subject, const Run& run) {
    Outcome outcome{{}, run.printed, run.finished, run.interrupted, run.executed};
    for (const checks::Fault& fault : run.faults) {
        outcome.findings.push_back(to_finding(subject, fault));
    }
    return outcome;
}

Outcome observe_launch(const isa::Program& program, const launch::Invocation& invocation,
                       const ExecutionOptions& options, std::span<const std::uint64_t> groups,
                       Observer& observer) {
    validate(program, invocation, options.limits);
    const checks::Subject subject(program, invocation);
    GlobalMemory memory(program, invocation);
    const Run run = Launcher(subject, options, memory).run({.groups = groups, .observer = &observer});
    if (!options.keeps_results) {
        memory.roll_back();
    }
    return to_outcome(subject, run);
}

} // namespace stagesim::sim::machine
