#include "tests/sim/timing/launches/timed_launch.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::timed_launches_test {
namespace {

constexpr const char* two_phases = "--global 32 --local 32 --arg next=random:4194304 --arg out=zeros:32 "
                                   "--arg cheap=300000 --arg costly=10000";

} // namespace

TEST_CASE("A sample of uneven groups gives the time and the counts of the whole launch") {
    const std::string file =
        GENERATE("long_rows", "triangle", "skewed", "late_groups", "one_scattered_group", "one_round");
    INFO(file);
    const Profile sampled = profile_of("uneven/" + file + ".cl", {}, {.sample_instructions = 40'000});
    const Profile whole = profile_of("uneven/" + file + ".cl", {}, {.times_all_groups = true});
    CHECK(sampled.sampling.is_sampled());
    CHECK(sampled.sampling.caveat.empty());
    CHECK(sampled.cycles == Approx(whole.cycles).epsilon(0.05));
    CHECK(sampled.total.executed == Approx(whole.total.executed).epsilon(0.02));
    CHECK(sampled.total.global_transactions == Approx(whole.total.global_transactions).epsilon(0.02));
}

TEST_CASE("One long group among 32,768 is found") {
    const Profile alone =
        profile_of("uneven/one_long_group.cl",
                   "--global 256 --local 256 --arg data=zeros:256 --arg heavy=0 --arg passes=20000");
    const Profile sampled = profile_of("uneven/one_long_group.cl");
    CHECK(sampled.sampling.is_sampled());
    CHECK(sampled.sampling.caveat.empty());
    CHECK(sampled.cycles == Approx(alone.cycles).epsilon(0.05));
}

TEST_CASE("Where there are too many groups to run each, the profile says that long ones may be missed") {
    const Profile profile = profile_of("uneven/one_long_group.cl", {}, {.sample_instructions = 5000});
    CHECK_THAT(profile.sampling.caveat, ContainsSubstring("too much work to run each"));
}

TEST_CASE("A long group is timed to its end") {
    const Profile profile = profile_of("uneven/second_phase.cl");
    CHECK_FALSE(profile.sampling.is_sampled());
    CHECK(profile.total.stalls[Stall::global_memory] >
          100'000 * sim::devices::load_device("h100").l2_latency);
}

TEST_CASE("A group that is too long for that is timed in windows up to its end, and the profile says so") {
    const Profile windows = profile_of("uneven/second_phase.cl", two_phases, {.sample_instructions = 5000});
    const Profile whole = profile_of("uneven/second_phase.cl", two_phases,
                                     {.times_all_groups = true, .sample_instructions = 5000});
    CHECK(windows.sampling.is_truncated);
    CHECK_THAT(windows.sampling.caveat, ContainsSubstring("evenly spaced parts"));
    CHECK_FALSE(whole.sampling.is_sampled());
    CHECK(windows.total.executed == whole.total.executed);
    CHECK(windows.cycles == Approx(whole.cycles).epsilon(0.25));
}

} // namespace stagesim::timed_launches_test
