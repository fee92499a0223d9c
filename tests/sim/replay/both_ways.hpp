#pragma once

#include "sim/inputs/inputs.hpp"
#include "sim/memory/snapshot.hpp"
#include "sim/trials/check.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::replay_test {

/// Requires that replays change nothing, and returns how many work-groups were replayed.
inline std::uint64_t require_same_both_ways(const isa::Program& program,
                                            const sim::launch::Invocation& invocation,
                                            sim::machine::ExecutionOptions options) {
    using sim::machine::Replays;
    sim::memory::Rollback inputs(*invocation.memory);
    options.replays = Replays::never;
    const sim::checks::Outcome plain = sim::trials::check_launch(program, invocation, {options});
    const sim::memory::Snapshot results(*invocation.memory);
    inputs.restore();
    options.replays = Replays::where_possible;
    const sim::checks::Outcome replayed = sim::trials::check_launch(program, invocation, {options});

    REQUIRE(replayed.findings == plain.findings);
    REQUIRE(replayed.finished == plain.finished);
    REQUIRE(replayed.printed == plain.printed);
    REQUIRE(results.matches_memory());
    if (plain.finished) {
        REQUIRE(replayed.executed == plain.executed);
        REQUIRE(replayed.work == plain.work);
        REQUIRE(replayed.branches == plain.branches);
        REQUIRE(replayed.has_unwritten_values == plain.has_unwritten_values);
        REQUIRE(replayed.reach.size() == plain.reach.size());
    }
    for (const sim::checks::Reach& reach : plain.finished ? plain.reach : decltype(plain.reach)()) {
        REQUIRE(std::ranges::any_of(replayed.reach, [&](const sim::checks::Reach& other) {
            return std::tie(other.instruction, other.array, other.end, other.group, other.actor) ==
                   std::tie(reach.instruction, reach.array, reach.end, reach.group, reach.actor);
        }));
    }
    return replayed.replayed_groups;
}

} // namespace stagesim::replay_test
