#include "sim/checks/races/race_description.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/checks/races/packed_passes.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {
namespace {

bool is_by_copy(const Record& record) {
    return actors::is_copy(record.moment.actor);
}

bool is_by_product(const Record& record) {
    return actors::is_product_queue(record.moment.actor);
}

bool is_non_coherent(const CheckedLaunch& launch, const Race& race) {
    return launch.space[race.array].space != isa::Space::local &&
           (race.conflict.earlier.traits.is_non_coherent || race.later.traits.is_non_coherent);
}

Site site_of(const Record& record) {
    if (is_by_copy(record)) {
        return {record.instruction, is_by_product(record) ? "product" : "copy"};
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
    const std::string actor =
        is_by_copy(record) ? fmt::format("a {} of {}", site_of(record).role, launch.group_name(moment.group))
                           : launch.actor_name(moment.group, moment.actor);
    return fmt::format("{} {}", actor, verbs[static_cast<unsigned>(record.use)]);
}

std::string why_copy_is_unordered(const CheckedLaunch& launch, const Race& race) {
    if (race.conflict.lacks_proxy_fence && writes(race.conflict.earlier.use)) {
        return fmt::format(
            "A {} runs in the async proxy, and follows an ordinary write only after a fence.proxy.async that "
            "covers {} memory. Let each writer fence, then pass a barrier, and start it after that.",
            is_by_product(race.later) ? "wgmma" : "bulk copy",
            launch.space_word(launch.space[race.array].space));
    }
    if (race.conflict.lacks_proxy_fence) {
        return "The read is ordered before the bulk copy, but no fence.proxy.async lies between them. "
               "Libraries "
               "disagree on whether one is needed; it is safe to fence after the read.";
    }
    if (race.conflict.earlier.traits.is_collective || race.later.traits.is_collective) {
        return fmt::format(
            "Any {0} of the group may copy any piece of the group's copy. So synchronise the group "
            "before the copy, and again after each {0} has waited for it.",
            launch.item_word());
    }
    if (!is_by_copy(race.conflict.earlier)) {
        return fmt::format(
            "Starting a {} does not wait for the other {}s, so it can overtake the earlier access. A "
            "barrier must come between them.",
            site_of(race.later).role, launch.item_word());
    }
    switch (launch.instructions[race.conflict.earlier.instruction]->opcode) {
    case isa::Opcode::group_copy:
        return "The copy is in flight until wait_group_events is called on its event. A barrier does not "
               "complete it.";
    case isa::Opcode::warpgroup_multiply:
        return "The product may read its tiles until its warpgroup commits it and waits for its commit "
               "group. "
               "Other threads then need a barrier after that wait; a barrier alone does not complete it.";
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

std::string why_atomics_race(const CheckedLaunch& launch, const Race& race) {
    const isa::Scope narrowest = std::min(race.conflict.earlier.scope, race.later.scope);
    const bool spans_groups = race.conflict.earlier.moment.group != race.later.moment.group;
    std::string_view unit =
        narrowest == isa::Scope::wavefront ? launch.wavefront_word() : launch.group_word();
    unit = narrowest == isa::Scope::cluster ? "cluster" : unit;
    unit = narrowest == isa::Scope::work_item ? launch.item_word() : unit;
    return fmt::format("An atomic of {0} scope is not atomic towards other {0}s. Give both {1} scope.", unit,
                       spans_groups ? "device" : launch.group_word());
}

std::string why_groups_are_unordered(const CheckedLaunch& launch) {
    return fmt::format(
        "They are in different {0}s, and no barrier orders those. Let each {0} keep to its own elements, "
        "use atomics, or hand the data over with an atomic between device-wide fences.",
        launch.group_word());
}

std::string why_barrier_fails(const CheckedLaunch& launch, std::uint32_t barrier, bool is_local) {
    std::string lack = is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    if (!is_local && launch.instructions[barrier]->attributes.scope < isa::Scope::work_group) {
        lack += " and memory_scope_work_group";
    }
    return fmt::format("The barrier on {} lies between them, but orders nothing here without {}.",
                       launch.line_name(barrier), lack);
}

/// How many passes `other` is ahead of `one`, in the outermost loop around both in which they differ.
std::int64_t passes_ahead(const Party& one, const Party& other) {
    const auto [first, second] = std::ranges::mismatch(one.passes, other.passes);
    if (one.group != other.group || first == one.passes.end() || second == other.passes.end() ||
        first->first != second->first) {
        return 0;
    }
    return std::int64_t{second->second} - first->second;
}

/// The access of the earlier pass is told first, as a reader follows the loop.
std::string tell_accesses(const CheckedLaunch& launch, const Race& race, std::uint64_t address,
                          std::int64_t passes) {
    const Record& first = passes < 0 ? race.later : race.conflict.earlier;
    const Record& second = passes < 0 ? race.conflict.earlier : race.later;
    std::string text = fmt::format("{} {} on {}, and {} it on {}", action(launch, first),
                                   launch.element_name(address), launch.line_name(first.instruction),
                                   action(launch, second), launch.line_name(second.instruction));
    if (passes != 0) {
        text += std::abs(passes) == 1 ? ", in the loop's next pass" : ", in a later pass of the loop";
    }
    return text;
}

/// Nothing if the cause is simply that no barrier lies between the two.
std::optional<std::string> why_order_fails(const CheckedLaunch& launch, const Race& race) {
    const Record& earlier = race.conflict.earlier;
    const Record& later = race.later;
    const bool is_local = launch.space[race.array].space == isa::Space::local;
    if (is_non_coherent(launch, race)) {
        return "The read goes through the read-only cache, as __ldg and textures do. That cache may miss "
               "any write of the same launch, whatever the barriers. Use an ordinary load for data, and an "
               "atomic one for a flag.";
    }
    if (is_atomic(earlier.use) && is_atomic(later.use)) {
        return why_atomics_race(launch, race);
    }
    if (race.conflict.lacks_acquire && launch.is_cuda()) {
        return fmt::format("The earlier access is released, but the thread on {} does not acquire it. Put a "
                           "fence of the same "
                           "scope after the atomic, the poll or the relaxed wait that tells it to go on.",
                           launch.line_name(later.instruction));
    }
    if (is_local && earlier.moment.group != later.moment.group && !is_by_copy(earlier) &&
        !race.conflict.lacks_proxy_fence) {
        return "They are in different blocks of a cluster, and a block's own barrier does not order those. "
               "Put "
               "the cluster's barrier between them, or hand the data over with an mbarrier.";
    }
    if (!is_local && earlier.moment.group != later.moment.group && !race.conflict.lacks_proxy_fence) {
        return why_groups_are_unordered(launch);
    }
    if (is_by_copy(earlier) || is_by_copy(later)) {
        return why_copy_is_unordered(launch, race);
    }
    if (earlier.moment.time <= race.last_barrier.time) {
        return why_barrier_fails(launch, race.last_barrier.instruction, is_local);
    }
    if (!race.conflict.crosses_wavefronts && earlier.moment.time <= race.last_wavefront_barrier.time &&
        !launch.is_cuda()) {
        return why_barrier_fails(launch, race.last_wavefront_barrier.instruction, is_local);
    }
    if (!race.distrusted_barriers.empty()) {
        return fmt::format(
            "More {0}s use barrier {1} than it counts, and nothing orders them, so any of them "
            "can complete it together. Give each team of {0}s a name of its own.",
            launch.wavefront_word(), *race.distrusted_barriers.begin());
    }
    return std::nullopt;
}

std::string why_barrier_is_missing(const CheckedLaunch& launch, const Race& race, bool spans_passes) {
    std::string why =
        spans_passes
            ? fmt::format("No barrier lies between the access in one pass and the access in the next, "
                          "so a fast {} can overtake a slow one as the loop repeats.",
                          launch.item_word())
            : "No barrier lies between them, so either can come first.";
    if (race.conflict.earlier.instruction == race.later.instruction) {
        why += fmt::format(" Let one {} write each element, or use an atomic", launch.item_word());
        why += race.later.stored != 0 ? "."
                                      : fmt::format(": even stores of equal values race, unless you set {}.",
                                                    isa::name_of(isa::Setting::accepts_equal_stores));
    }
    return why;
}

Description describe_race(const CheckedLaunch& launch, const Code& code, const Race& race) {
    const Record& earlier = race.conflict.earlier;
    const std::uint64_t address = launch.space[race.array].base + race.conflict.offset;
    Description description{{party_of(code, earlier), party_of(code, race.later)}, address};
    const std::int64_t passes = passes_ahead(description.parties[0], description.parties[1]);
    description.message = tell_accesses(launch, race, address, passes);
    const std::optional<std::string> special_cause = why_order_fails(launch, race);
    description.explanation =
        special_cause ? *special_cause : why_barrier_is_missing(launch, race, passes != 0);
    if (!special_cause && earlier.instruction != race.later.instruction) {
        description.if_within_wavefront =
            launch.is_cuda()
                ? " They share a warp, but its threads need not run in lockstep: __syncwarp() orders them."
                : " They share a wavefront, but running in lockstep is no guarantee.";
    }
    return description;
}

} // namespace

void log_race(FaultLog& log, const CheckedLaunch& launch, const Code& code, const Race& race) {
    const Record& earlier = race.conflict.earlier;
    const bool is_about_copy =
        (is_by_copy(earlier) || is_by_copy(race.later)) && !is_non_coherent(launch, race);
    Kind kind = is_about_copy ? Kind::copy_race : Kind::data_race;
    if (race.conflict.lacks_proxy_fence && !writes(earlier.use)) {
        kind = Kind::unfenced_read;
    } else if (race.conflict.lacks_proxy_fence && is_by_copy(earlier) && launch.program.is_compiled) {
        // Triton leaves this fence out, and whoever has only the PTX cannot add it.
        kind = Kind::unfenced_copy;
    }
    Fault* const fault = log.add(kind, site_of(earlier), site_of(race.later),
                                 [&] { return describe_race(launch, code, race); });
    if (fault != nullptr) {
        fault->crosses_wavefronts |= race.conflict.crosses_wavefronts;
    }
}

} // namespace stagesim::sim::checks
