#include "tests/sim/timing/launches/timed_launch.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::timed_launches_test {
namespace {

constexpr const char* ones = "--arg in=fill:1024:1";

/// Profiles a file of `mechanisms` with further flags after those of its launch line.
Profile profile_with(const std::string& name, const std::string& flags = {},
                     const sim::timing::ProfileOptions& options = {},
                     const std::vector<std::string>& device_changes = {}) {
    const std::string file = "mechanisms/" + name + ".cu";
    const std::string text = sim::inputs::read_text("tests/sim/timing/launches/" + file);
    const std::string launch = test_support::texts_after(text, "// launch:").begin()->second;
    return profile_of(file, flags.empty() ? launch : launch + " " + flags, options, device_changes);
}

} // namespace

TEST_CASE("An array that ptxas keeps in registers needs no pragma") {
    const Profile plain = profile_with("accumulators");
    CHECK(plain.private_memory.empty());
    CHECK(plain.cycles == Approx(profile_with("accumulators", "-D HINT").cycles).epsilon(0.05));
}

TEST_CASE("A limit on the registers is kept, and what does not fit is spilled and costs time") {
    const Profile roomy = profile_with("crowded");
    CHECK(roomy.private_memory.empty());
    CHECK(roomy.occupancy.registers > 48);

    const std::string limit = GENERATE("__launch_bounds__(256,8)", "__maxnreg__(32)");
    const Profile limited = profile_with("crowded", "-D LIMIT=" + limit);
    CHECK(limited.occupancy.registers == 32);
    CHECK(limited.occupancy.theoretical == 1);
    REQUIRE(limited.private_memory.size() == 1);
    CHECK(limited.private_memory[0].array.empty());
    CHECK(limited.private_memory[0].bytes >= (48 - 32) * sizeof(float));
    CHECK(running_cycles(limited) > 1.2 * running_cycles(roomy));
}

TEST_CASE("An array in private memory is named, and widens the range") {
    const Profile profile = profile_with("counters");
    REQUIRE(profile.private_memory.size() == 1);
    CHECK(profile.private_memory[0].array == "counts");
    CHECK(profile.private_memory[0].bytes == 64 * sizeof(int));
    CHECK(profile.private_memory[0].line == 5);
    CHECK(profile.range.high > profile_with("quotients", ones).range.high);
}

TEST_CASE("The range is wider on a device that was not measured") {
    const TimeRange measured = profile_with("quotients", ones).range;
    const TimeRange changed = profile_with("quotients", ones, {}, {"dram.latency=700"}).range;
    CHECK(measured.low < 1);
    CHECK(measured.high > 1);
    CHECK(changed.low < measured.low);
    CHECK(changed.high > measured.high);
    CHECK_THAT(changed.basis, ContainsSubstring("not measured"));
}

TEST_CASE("Dividing zero takes the slow path") {
    const Profile plain = profile_with("quotients", ones);
    const Profile zeros = profile_with("quotients", "--arg in=zeros:1024");
    CHECK(zeros.total.executed == plain.total.executed);
    CHECK(running_cycles(zeros) > 1.3 * running_cycles(plain));
}

TEST_CASE("A hot address takes as long in a sample as in the whole launch, however many groups share it") {
    const std::string copies = GENERATE("1", "4", "32");
    INFO(copies);
    const Profile usual =
        profile_with("shared_sums", "--arg copies=" + copies, {.sample_instructions = 20'000});
    const Profile whole = profile_with("shared_sums", "--arg copies=" + copies, {.times_all_groups = true});
    CHECK(usual.sampling.caveat.empty());
    CHECK(usual.cycles == Approx(whole.cycles).epsilon(0.05));
}

} // namespace stagesim::timed_launches_test
