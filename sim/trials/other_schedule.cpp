#include "sim/trials/other_schedule.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/checks/races/launch_shadow.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::trials {
namespace {

/// The most work, as Decoded::weight counts it, to spend on other schedules: about a tenth of a second.
constexpr std::uint64_t most_further_work = 5'000'000;
/// Random schedules to try after a deadlock. A wrong arrival count may show its race in only a few orders.
constexpr std::uint64_t seeds_after_deadlock = 12;

bool has_race(const checks::Results& results) {
    return std::ranges::any_of(results.faults, findings::is_race, &checks::Fault::kind);
}

std::string schedule_text(const Schedule& schedule) {
    if (schedule.order == Schedule::Order::random) {
        return fmt::format("random:{}", schedule.seed);
    }
    return schedule.order == Schedule::Order::forward ? "forward" : "reverse";
}

void take_races(checks::Results& results, checks::Results& again, const Schedule& schedule) {
    for (checks::Fault& race : again.faults) {
        if (!is_race(race.kind)) {
            continue;
        }
        // Advice on barriers holds only for a launch without errors.
        std::erase_if(results.faults, [](const checks::Fault& fault) {
            return info(fault.kind).severity == Severity::warning;
        });
        race.description.explanation += fmt::format(
            " It shows with {} {}.", isa::name_of(isa::Setting::schedule), schedule_text(schedule));
        results.add(std::move(race));
    }
}

} // namespace

void add_races_of_other_schedule(const checks::CheckedLaunch& launch,
                                 const machine::ExecutionOptions& options, memory::Snapshot& inputs,
                                 checks::Results& results) {
    if (results.interrupted || results.work > most_further_work || !hands_over_memory(launch) ||
        has_race(results)) {
        return;
    }
    const bool was_reversed = options.schedule.order == Schedule::Order::reverse;
    std::vector<Schedule> schedules{{was_reversed ? Schedule::Order::forward : Schedule::Order::reverse}};
    for (std::uint64_t seed = 0; !results.finished && seed < seeds_after_deadlock; ++seed) {
        schedules.push_back({Schedule::Order::random, seed});
    }

    const memory::Rollback to_results(*launch.invocation.memory);
    machine::ExecutionOptions other = options;
    std::uint64_t work = 0;
    for (const Schedule& schedule : schedules) {
        if (work > most_further_work || has_race(results)) {
            break;
        }
        other.schedule = schedule;
        checks::Results again = Launcher(launch, other, inputs).run({.work_cap = most_further_work});
        work += again.work;
        take_races(results, again, schedule);
    }
}

} // namespace stagesim::sim::trials
