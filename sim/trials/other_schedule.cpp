#include "sim/trials/other_schedule.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/checks/data/dependence.hpp"
#include "sim/checks/races/launch_shadow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace stagesim::sim::trials {
namespace {

/// The most work, as Decoded::weight counts it, to spend on the search for a cause: about a tenth of a
/// second.
constexpr std::uint64_t most_further_work = 5'000'000;
/// Random schedules to try. A wrong arrival count that led to a deadlock may show its race in only a few
/// orders.
constexpr std::uint64_t usual_seeds = 4;
constexpr std::uint64_t seeds_after_deadlock = 32;

struct Interleaving {
    Schedule schedule;
    /// See checks::Request.
    bool runs_ahead = false;
    bool ignores_hand_overs = false;
};

/// Whether a work-item can tell that it came first at an atomic, as when it draws a ticket.
bool uses_result_of_atomic(const checks::CheckedLaunch& launch) {
    std::set<isa::RegisterId> results;
    for (const isa::Instruction* instruction : launch.instructions) {
        if (instruction->opcode == isa::Opcode::atomic && !instruction->results.empty()) {
            results.insert(instruction->results.front().id());
        }
    }
    bool is_used = false;
    for (const isa::Instruction* instruction : launch.instructions) {
        isa::for_each_use(*instruction, [&](const isa::Value& operand) {
            is_used = is_used || (operand.is_register() && results.contains(operand.id()));
        });
    }
    return is_used;
}

/// If no work-item acts on what an atomic gave it, the atomics can come in any order, so they order nothing.
/// A lock that is taken without waiting is such a case. Barriers that order only some accesses could still
/// make them take turns.
bool never_waits_for_atomics(const checks::CheckedLaunch& launch) {
    const auto is_partial_barrier = [](const isa::Instruction* instruction) {
        const isa::Opcode opcode = instruction->opcode;
        if (opcode == isa::Opcode::barrier) {
            const isa::Value& fences = instruction->operands.front();
            return !fences.is_immediate() || isa::signed_value(fences) != isa::all_fences;
        }
        return isa::info(opcode).unit == isa::Unit::barrier ||
               isa::family_of(opcode) == isa::Family::mbarrier;
    };
    return std::ranges::none_of(launch.instructions, is_partial_barrier) &&
           !find_dependence(launch, {.is_free = std::vector<bool>(launch.space.arrays().size()),
                                     .ignored = {checks::Flow::hand_overs}});
}

bool has_race(const checks::Results& results) {
    return std::ranges::any_of(results.faults, findings::is_race, &checks::Fault::kind);
}

std::string schedule_text(const Schedule& schedule) {
    if (schedule.order == Schedule::Order::random) {
        return fmt::format("random:{}", schedule.seed);
    }
    return schedule.order == Schedule::Order::forward ? "forward" : "reverse";
}

std::string when_it_shows(const Interleaving& interleaving) {
    if (interleaving.ignores_hand_overs) {
        return " The atomics order nothing here, since nobody waits for what they give.";
    }
    return interleaving.runs_ahead
               ? " It shows when one side runs as far ahead as its waits allow."
               : fmt::format(" It shows with {} {}.", isa::name_of(isa::Setting::schedule),
                             schedule_text(interleaving.schedule));
}

/// Cards start work-groups in ascending order, and scans across a launch rely on that. In another order the
/// waiting groups fill the device, which is no fault of the kernel's.
bool may_wait_for_other_groups(const checks::CheckedLaunch& launch) {
    return launch.range.groups().count() > 1 &&
           std::ranges::any_of(launch.instructions, [](const isa::Instruction* instruction) {
               const bool is_strong =
                   instruction->opcode == isa::Opcode::atomic || instruction->attributes.is_volatile;
               return is_strong && instruction->attributes.space != isa::Space::local;
           });
}

/// A launch that has errors already is searched only for the race behind them.
void take_errors(const checks::CheckedLaunch& launch, checks::Results& results, checks::Results& again,
                 const Interleaving& interleaving) {
    const bool wants_any = !results.has_errors();
    const auto is_warning = [](const checks::Fault& fault) {
        return info(fault.kind).severity == Severity::warning;
    };
    for (checks::Fault& fault : again.faults) {
        const bool is_excused = fault.kind == findings::Kind::deadlock && may_wait_for_other_groups(launch);
        if (is_warning(fault) || is_excused || !(wants_any || is_race(fault.kind))) {
            continue;
        }
        // Advice on barriers holds only for a launch without errors.
        std::erase_if(results.faults, is_warning);
        fault.description.explanation += when_it_shows(interleaving);
        results.add(std::move(fault));
    }
}

} // namespace

void add_errors_of_other_schedule(const checks::CheckedLaunch& launch,
                                  const machine::ExecutionOptions& options, memory::Snapshot& inputs,
                                  checks::Results& results) {
    const bool depends_on_timing = hands_over_by_timing(launch) || uses_result_of_atomic(launch);
    if (results.interrupted || !depends_on_timing || has_race(results)) {
        return;
    }
    const bool was_reversed = options.schedule.order == Schedule::Order::reverse;
    std::vector<Interleaving> interleavings{
        {{was_reversed ? Schedule::Order::forward : Schedule::Order::reverse},
         false,
         never_waits_for_atomics(launch)}};
    // The opposite order is always run. Those below are tried only while the work stays within its budget.
    if (!results.finished || std::ranges::any_of(results.faults, &checks::Fault::is_suspicion)) {
        interleavings.push_back({{Schedule::Order::forward}, true});
        interleavings.push_back({{Schedule::Order::reverse}, true});
    }
    const std::uint64_t seeds = results.finished ? usual_seeds : seeds_after_deadlock;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        interleavings.push_back({{Schedule::Order::random, seed}});
    }

    const memory::Rollback to_results(*launch.invocation.memory);
    machine::ExecutionOptions other = options;
    // No work-group can need much more than the whole launch did. One that never ended is not run that long
    // again.
    const std::uint64_t work_cap = most_further_work + (results.finished ? 2 * results.work : 0);
    std::uint64_t work = 0;
    for (const Interleaving& interleaving : interleavings) {
        if (work > most_further_work || has_race(results)) {
            break;
        }
        other.schedule = interleaving.schedule;
        checks::Results again = Launcher(launch, other, inputs)
                                    .run({.runs_ahead = interleaving.runs_ahead,
                                          .ignores_hand_overs = interleaving.ignores_hand_overs,
                                          .work_cap = work_cap});
        work += again.work;
        take_errors(launch, results, again, interleaving);
        results.interrupted = again.interrupted;
    }
}

} // namespace stagesim::sim::trials
