#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

#include <numeric>
#include <random>

namespace stagesim::launch_shapes_test {
namespace {

using namespace dsl;

/// Each work-item notes its group's size as counted and as told, and whether its ids fit together.
STAGESIM_KERNEL(describe, Global<int4> out) {
    auto x = global_id(0) - global_offset(0);
    auto y = global_id(1) - global_offset(1);
    auto fits = x == group_id(0) * enqueued_local_size(0) + local_id(0) &&
                y == group_id(1) * enqueued_local_size(1) + local_id(1);
    out[y * global_size(0) + x] = Value<int4>{group_reduce(Combine::add, 1), local_size(0) * local_size(1),
                                              cast<int>(fits), group_count(0) * group_count(1)};
}

STAGESIM_KERNEL(rotate, Global<int> cells, Value<int> steps) {
    For(step, 0, steps) {
        auto next = cells[(global_id(0) + 1) % global_size(0)];
        grid_barrier();
        cells[global_id(0)] = next;
        grid_barrier();
    }
}

std::uint64_t lanes_that_stored(const Profile& profile) {
    std::uint64_t lanes = 0;
    for (const InstructionProfile& instruction : profile.instructions) {
        lanes += instruction.opcode == "st.global" ? instruction.active_lanes : 0;
    }
    return lanes;
}

} // namespace

TEST_CASE("with any offset and last group, each work-item runs once and knows its group") {
    std::mt19937 engine(15);
    for (unsigned round = 0; round < 12; ++round) {
        const Launch launch{.global = {1 + engine() % 70, 1 + engine() % 9},
                            .local = {1 + engine() % 40, 1 + engine() % 5},
                            .offset = {engine() % 100, engine() % 3, 0}};
        std::vector<int4> out(launch.global.count());
        const Report report =
            run(describe, {{"out", out}}, {.launch = launch, .times_all_groups = true, .advises = false});
        REQUIRE_THAT(report, IsClean());
        CHECK(lanes_that_stored(*report.profile) == out.size());
        for (std::size_t item = 0; item < out.size(); ++item) {
            const auto side = [&](std::uint64_t id, unsigned dimension) {
                const std::uint64_t size = launch.local[dimension];
                return std::min(size, launch.global[dimension] - id / size * size);
            };
            const auto size =
                static_cast<int>(side(item % launch.global.x, 0) * side(item / launch.global.x, 1));
            REQUIRE(std::to_array(out[item].s) ==
                    std::array{size, size, 1, static_cast<int>(launch.groups().count())});
        }
    }
}

TEST_CASE("a grid barrier orders the whole launch, and takes time") {
    constexpr int items = 1000;
    const auto cycles_of = [](int steps) {
        std::vector<int> cells(items);
        std::iota(cells.begin(), cells.end(), 0);
        std::vector<int> expected = cells;
        std::ranges::rotate(expected, expected.begin() + steps);
        const Report report =
            run(rotate, {{"cells", cells}, {"steps", steps}}, {.launch = {{{items}, {96}}}});
        REQUIRE_THAT(report, IsClean());
        CHECK(cells == expected);
        return report.profile->cycles;
    };
    // Each of the further barriers needs at least one trip to the L2 cache and back.
    CHECK(cycles_of(7) - cycles_of(2) > 10 * 200);
}

} // namespace stagesim::launch_shapes_test
