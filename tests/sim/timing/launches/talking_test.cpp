#include "tests/sim/timing/launches/timed_launch.hpp"
#include "tests/support/catch.hpp"

#include <fmt/format.h>

namespace stagesim::timed_launches_test {
namespace {

Profile queue(std::string_view kernel, unsigned blocks, unsigned threads, unsigned tasks,
              const sim::timing::ProfileOptions& options = {}) {
    return profile_of(
        "talking/queues.cu",
        fmt::format("--kernel {} --grid {} --block {} --arg next=zeros:1 --arg out=zeros:{} --arg tasks={}",
                    kernel, blocks, threads, blocks * threads, tasks),
        options);
}

Profile waiting(std::string_view kernel, unsigned blocks, unsigned threads, unsigned n,
                const std::vector<std::string>& device_changes = {}) {
    Profile profile = profile_of(
        "talking/waits.cu",
        fmt::format("--kernel {} --grid {} --block {} --arg words=zeros:2 --arg out=zeros:1024 --arg n={}",
                    kernel, blocks, threads, n),
        {}, device_changes);
    CHECK(profile.total.issued + profile.total.stalls.total() == profile.resident_cycles);
    return profile;
}

/// The cycles of one wavefront that makes 1000 passes of the kernels' loop, and waits for nothing.
double lone_cycles() {
    static const double cycles =
        running_cycles(waiting("flag", 1, 32, 2000)) - running_cycles(waiting("flag", 1, 32, 1000));
    return cycles;
}

} // namespace

TEST_CASE("Tasks from a counter are shared out by simulated time") {
    const double alone = running_cycles(queue("by_warp", 1, 32, 1024));
    for (const Profile& shared : {queue("by_warp", 8, 128, 1024), queue("by_block", 32, 32, 1024)}) {
        // The last long task may start when all the others are done.
        CHECK(running_cycles(shared) > alone / 32);
        CHECK(running_cycles(shared) < alone / 24);
        CHECK(executions(shared, "atomic") == 1024 + 32);
        CHECK_FALSE(shared.sampling.is_sampled());
        CHECK(shared.sampling.caveat.empty());
    }
    CHECK(running_cycles(queue("dealt", 8, 128, 1024)) > 3 * alone / 24);
}

TEST_CASE("So are tasks from a counter in local memory, in a sample too") {
    CHECK(running_cycles(queue("within_block", 1, 128, 1024)) ==
          Approx(running_cycles(queue("within_block", 1, 32, 1024)) / 4).epsilon(0.05));
    const Profile sampled = queue("within_block", 528, 128, 16, {.sample_instructions = 50'000});
    CHECK(sampled.sampling.is_sampled());
    CHECK(sampled.cycles ==
          Approx(queue("within_block", 528, 128, 16, {.times_all_groups = true}).cycles).epsilon(0.03));
}

TEST_CASE("Groups that talk and are too much work are sampled, and the profile says that this is rough") {
    const Profile whole = queue("by_warp", 528, 32, 4096);
    const Profile sampled = queue("by_warp", 528, 32, 4096, {.sample_instructions = 1000});
    CHECK(sampled.sampling.is_sampled());
    CHECK_THAT(sampled.sampling.caveat, ContainsSubstring("talk to each other"));
    CHECK(sampled.cycles == Approx(whole.cycles).epsilon(0.3));
    CHECK(sampled.total.executed == Approx(whole.total.executed).epsilon(0.02));
}

TEST_CASE("A flag is polled once in each round trip, for as long as it takes to be raised") {
    const sim::devices::Device device = sim::devices::load_device("h100");
    const double round_trip = device.l2_latency + device.global_atomic_latency;
    const double polls = executions(waiting("flag", 2, 32, 3000), "ld.global") -
                         executions(waiting("flag", 2, 32, 1000), "ld.global");
    // A line's latency differs by its address, and the loop takes a few cycles too.
    CHECK(polls == Approx(2 * lone_cycles() / round_trip).epsilon(0.2));
}

TEST_CASE("Waits put the work of different groups and wavefronts one after the other") {
    const auto stretches = [](const Profile& profile) {
        return running_cycles(profile) / lone_cycles();
    };
    CHECK(stretches(waiting("relay", 8, 32, 1000)) == Approx(8).epsilon(0.08));
    CHECK(stretches(waiting("grid_barrier", 16, 64, 8)) == Approx(8).epsilon(0.08));
    CHECK(stretches(waiting("last_block", 16, 64, 4000)) == Approx(8).epsilon(0.08));
    CHECK(stretches(waiting("shared_flag", 1, 64, 4000)) == Approx(8).epsilon(0.08));
    CHECK(stretches(waiting("lock", 2, 4, 4000)) == Approx(32).epsilon(0.08));
}

TEST_CASE("Compare-and-swap loops that run together fail, and only one succeeds in each round") {
    CHECK(executions(waiting("retry", 64, 32, 1), "atomic") == Approx(64 * 65 / 2).epsilon(0.05));
}

TEST_CASE("A wavefront waits at an mbarrier for one that waits for its ticket") {
    const Profile profile = waiting("pipeline", 2, 64, 20);
    REQUIRE(profile.finished);
    CHECK(running_cycles(profile) > 20 * sim::devices::load_device("h100").l2_latency);
    CHECK(profile.total.stalls[Stall::barrier] ==
          Approx(profile.total.stalls[Stall::global_memory]).epsilon(0.3));
}

TEST_CASE("A wait that never ends is a deadlock, even if it takes simulated time to show") {
    for (const Profile& profile : {waiting("never_raised", 300, 64, 0), waiting("crossed_locks", 2, 32, 0)}) {
        CHECK_FALSE(profile.finished);
        CHECK(profile.faults.at(0).kind == "deadlock");
    }
}

TEST_CASE("A barrier among more groups than the device holds is timed, with a caution that it may hang") {
    const std::vector<std::string> four_places{"chip.compute_units=2", "residency.groups=2"};
    CHECK(waiting("grid_barrier", 4, 32, 2, four_places).sampling.caveat.empty());
    const Profile profile = waiting("grid_barrier", 5, 32, 2, four_places);
    CHECK(profile.finished);
    CHECK_THAT(profile.sampling.caveat, ContainsSubstring("may hang"));
}

} // namespace stagesim::timed_launches_test
