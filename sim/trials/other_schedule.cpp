#include "sim/trials/other_schedule.hpp"

#include "sim/checks/launch_shadow.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::trials {
namespace {

/// In work, as Decoded::weight counts it: about a tenth of a second.
constexpr std::uint64_t most_further_work = 5'000'000;
/// A wrong count of arrivals can end in a deadlock before any race, in all but a few orders.
constexpr std::uint64_t seeds_after_deadlock = 12;

bool has_race(const machine::Run& run) {
    return std::ranges::any_of(run.faults, checks::is_race, &checks::Fault::kind);
}

std::string flag_value(const Schedule& schedule) {
    if (schedule.order == Schedule::Order::random) {
        return fmt::format("random:{}", schedule.seed);
    }
    return schedule.order == Schedule::Order::forward ? "forward" : "reverse";
}

void take_races(machine::Run& run, machine::Run& again, const Schedule& schedule) {
    for (checks::Fault& race : again.faults) {
        if (!is_race(race.kind)) {
            continue;
        }
        // Advice on barriers holds only for a launch without errors.
        std::erase_if(run.faults, [](const checks::Fault& fault) {
            return info(fault.kind).severity == Severity::warning;
        });
        race.description.explanation += fmt::format(" It shows with --schedule {}.", flag_value(schedule));
        run.add(std::move(race));
    }
}

} // namespace

void add_races_of_other_schedule(const checks::Subject& subject, const machine::ExecutionOptions& options,
                                 memory::GlobalMemory& memory, machine::Run& run) {
    if (run.interrupted || run.work > most_further_work || !hands_over_memory(subject) || has_race(run)) {
        return;
    }
    const bool was_reversed = options.schedule.order == Schedule::Order::reverse;
    std::vector<Schedule> schedules{{was_reversed ? Schedule::Order::forward : Schedule::Order::reverse}};
    for (std::uint64_t seed = 0; !run.finished && seed < seeds_after_deadlock; ++seed) {
        schedules.push_back({Schedule::Order::random, seed});
    }

    const memory::GlobalMemory::Contents results = memory.results();
    machine::ExecutionOptions other = options;
    std::uint64_t work = 0;
    for (const Schedule& schedule : schedules) {
        if (work > most_further_work || has_race(run)) {
            break;
        }
        other.schedule = schedule;
        machine::Run again = machine::Launcher(subject, other, memory).run({.work_cap = most_further_work});
        work += again.work;
        take_races(run, again, schedule);
    }
    memory.restore(results);
}

} // namespace stagesim::sim::trials
