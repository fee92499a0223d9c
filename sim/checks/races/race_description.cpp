#include "sim/checks/races/race_description.hpp"

#include "sim/checks/races/packed_passes.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {
namespace {

bool is_by_copy(const Record& record) {
    return actors::is_copy(record.moment.actor);
}

Site site_of(const Record& record) {
    if (is_by_copy(record)) {
        return {record.instruction, "copy"};
    }
    if (is_atomic(record.use)) {
        return {record.instruction, "atomic"};
    }
    return {record.instruction, writes(record.use) ? "write" : "read"};
}

Party party_of(const Code& code, const Record& record) {
    return {site_of(record), record.moment.group, record.moment.actor,
            unpack_passes(code, record.passes, record.instruction)};
}

/// "work-item 3 of group 0 writes", "a copy of group 0 reads"
std::string action(const CheckedLaunch& launch, const Record& record) {
    static constexpr std::array verbs{"reads", "writes", "atomically reads", "atomically updates"};
    const Moment& moment = record.moment;
    const std::string actor = is_by_copy(record) ? "a copy of " + launch.group_name(moment.group)
                                                 : launch.actor_name(moment.group, moment.actor);
    return fmt::format("{} {}", actor, verbs[static_cast<unsigned>(record.use)]);
}

std::string why_copy_is_unordered(const CheckedLaunch& launch, const Race& race) {
    if (race.conflict.lacks_proxy_fence) {
        return "A bulk copy runs in the async proxy, and sees an ordinary write only after "
               "fence.proxy.async. Let each "
               "writer fence, then pass a barrier, then start the copy.";
    }
    if (!is_by_copy(race.conflict.earlier)) {
        return fmt::format(
            "Starting a copy does not wait for the other {}s, so it can overtake the earlier access. A "
            "barrier must come between them.",
            launch.item_word());
    }
    switch (launch.instructions[race.conflict.earlier.instruction]->opcode) {
    case isa::Opcode::group_copy:
        return "The copy is in flight until wait_group_events is called on its event. A barrier does not "
               "complete it.";
    case isa::Opcode::copy_async:
        return "The copy is in flight until the thread that started it commits it and waits for its commit "
               "group. Other "
               "threads then need a barrier after that wait; a barrier alone does not complete a copy.";
    default:
        return "The copy is in flight until its mbarrier's phase has been waited for, or its bulk group by "
               "the thread "
               "that started it, followed by a barrier for other threads.";
    }
}

std::string why_groups_are_unordered(const CheckedLaunch& launch, const Race& race) {
    if (is_atomic(race.conflict.earlier.use) && is_atomic(race.later.use)) {
        return fmt::format("An atomic of {0} scope is not atomic towards other {0}s. Give both device scope.",
                           launch.group_word());
    }
    return fmt::format(
        "They are in different {0}s, and no barrier orders those. Let each {0} keep to its own elements, "
        "use atomics, or hand the data over with an atomic between device-wide fences.",
        launch.group_word());
}

std::string why_unordered(const CheckedLaunch& launch, const Race& race) {
    const Moment& earlier = race.conflict.earlier.moment;
    const Moment& later = race.later.moment;
    if (earlier.group != later.group) {
        return why_groups_are_unordered(launch, race);
    }
    if (is_by_copy(race.conflict.earlier) || is_by_copy(race.later)) {
        return why_copy_is_unordered(launch, race);
    }
    if (earlier.time <= race.last_barrier.time) {
        const bool is_local = launch.space[race.array].space == isa::Space::local;
        return fmt::format("The barrier on line {} lies between them, but orders nothing here without {}.",
                           launch.line(race.last_barrier.instruction),
                           is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE");
    }
    std::string why = "No barrier lies between them, so either can come first.";
    if (race.conflict.earlier.instruction == race.later.instruction) {
        why +=
            fmt::format(" Let one {} write each element, or use an atomic: even stores of equal values race.",
                        launch.item_word());
    } else if (earlier.actor / race.wavefront_width == later.actor / race.wavefront_width) {
        why += launch.is_cuda()
                   ? " They share a warp, but its threads need not run in lockstep: __syncwarp() orders them."
                   : " They share a wavefront, but running in lockstep is no guarantee.";
    }
    return why;
}

} // namespace

void log_race(FaultLog& log, const CheckedLaunch& launch, const Code& code, const Race& race) {
    const Record& earlier = race.conflict.earlier;
    const Kind kind = is_by_copy(earlier) || is_by_copy(race.later) ? Kind::copy_race : Kind::data_race;
    log.add(kind, site_of(earlier), site_of(race.later), [&] {
        const std::uint64_t address = launch.space[race.array].base + race.conflict.offset;
        const std::string element = launch.element_name(address);
        return Description{{party_of(code, earlier), party_of(code, race.later)},
                           address,
                           fmt::format("{} {} on line {}, and {} it on line {}", action(launch, earlier),
                                       element, launch.line(earlier.instruction), action(launch, race.later),
                                       launch.line(race.later.instruction)),
                           why_unordered(launch, race)};
    });
}

} // namespace stagesim::sim::checks
