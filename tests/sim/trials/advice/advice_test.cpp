#include "tests/support/catch.hpp"

#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

namespace stagesim {
namespace {

struct Scenario {
    std::string kernel;
    std::string device;
    std::uint64_t groups = 0;
    std::uint64_t items = 0;

    Report simulate(std::vector<std::string> defines = {}, Options options = {},
                    decltype(run)* task = run) const {
        options.launch = Launch::grid({groups}, {items});
        options.device = device;
        return task(import_kernel("tests/sim/trials/advice/pairs.cl", {kernel, std::move(defines)}),
                    {{"in", "iota:600000"}, {"out", "zeros:600000"}}, options);
    }
};

bool has_figure(const Advice& advice) {
    return advice.gain.has_value();
}

bool names_marked_line(const Advice& advice) {
    return advice.location.source.ends_with("// change");
}

const Scenario transposition{"transpose", "fermi", 60, 256};

TEST_CASE("The first advice is the known cure, with the time of the kernel that was mended by hand") {
    const auto [kind, scenario] = GENERATE(table<std::string, Scenario>({
        {"batch-reads", {"interleaved", "rv730", 16, 64}},
        {"batch-reads", {"one_at_a_time", "h100", 16, 64}},
        {"align-vectors", {"vector_store", "cypress", 320, 256}},
        {"pad-array", transposition},
        {"pad-array", {"flat_transpose", "fermi", 60, 256}},
        {"spread-copy", {"lone_loader", "g80", 32, 64}},
        {"spread-copy", {"walking_loader", "g80", 32, 64}},
        {"wait-later", {"early_wait", "h100", 16, 128}},
        {"drop-barrier", {"needless_barrier", "h100", 16, 256}},
    }));
    CAPTURE(scenario.kernel);
    const Report slow = scenario.simulate();
    const Report mended = scenario.simulate({"MENDED"});
    INFO(to_text(slow));
    REQUIRE_FALSE(slow.advice.empty());
    const Advice& first = slow.advice.front();
    CHECK(first.kind == kind);
    CHECK(names_marked_line(first));
    REQUIRE(first.gain);
    CHECK(first.gain->cycles + first.gain->cycles_saved == slow.profile->cycles);
    CHECK(first.gain->cycles == Approx(mended.profile->cycles).epsilon(0.1));
    CHECK(first.gain->cycles_saved == Approx(slow.profile->cycles - mended.profile->cycles).epsilon(0.1));
    CHECK(std::ranges::is_sorted(slow.advice, std::greater(), [](const Advice& advice) {
        return advice.gain ? advice.gain->cycles_saved : 0;
    }));
    CHECK(std::ranges::count(mended.advice, kind, &Advice::kind) == 0);
}

TEST_CASE("A well-tuned kernel gets no advice") {
    const Scenario scenario = GENERATE(values<Scenario>(
        {transposition, {"vector_store", "cypress", 320, 256}, {"interleaved", "rv730", 16, 64}}));
    const Report report = scenario.simulate({"MENDED"});
    INFO(to_text(report));
    CHECK(report.advised);
    CHECK(report.advice.empty());
}

TEST_CASE("Groups that fill a part of a wavefront grow, unless that changes the output") {
    const Scenario small{"any_size", "cypress", 2560, 16};
    const Report free = small.simulate();
    REQUIRE(free.advice.size() == 1);
    CHECK(free.advice[0].kind == "resize-groups");
    CHECK(has_figure(free.advice[0]));

    const Report tied = small.simulate({"TIED"});
    REQUIRE(tied.advice.size() == 1);
    CHECK_FALSE(has_figure(tied.advice[0]));
}

TEST_CASE("What cannot be applied is a hint with no figure") {
    const auto [kind, scenario, define] = GENERATE(table<std::string, Scenario, std::string>({
        {"align-vectors", {"vector_store", "cypress", 320, 256}, "SHIFT=1"},
        {"spread-copy", {"lone_loader", "g80", 32, 64}, "KEEPS_FIRST"},
        {"coalesce-access", {"scattered", "fermi", 64, 256}, "NOTHING"},
    }));
    CAPTURE(kind);
    const Report report = scenario.simulate({define});
    INFO(to_text(report));
    const auto hint = std::ranges::find(report.advice, kind, &Advice::kind);
    REQUIRE(hint != report.advice.end());
    CHECK_FALSE(has_figure(*hint));
    CHECK(names_marked_line(*hint));
    CHECK_THAT(to_text(report), ContainsSubstring("hint: " + kind));
}

TEST_CASE("A kernel with errors gets no advice, even from a profile") {
    const Scenario racy{"racy", "fermi", 4, 64};
    CHECK_FALSE(racy.simulate().advised);
    const Report profiled = racy.simulate({}, {}, profile);
    CHECK_FALSE(profiled.advised);
    CHECK_THAT(to_text(profiled), ContainsSubstring("the kernel has errors"));
}

TEST_CASE("A profile advises a small launch, and a large one if asked") {
    CHECK(transposition.simulate({}, {}, profile).advice == transposition.simulate().advice);
    CHECK_FALSE(transposition.simulate({}, {.advises = false}).advised);

    const Scenario large{"needless_barrier", "h100", 600, 256};
    const Report quick = large.simulate({"MENDED"}, {}, profile);
    CHECK_FALSE(quick.advised);
    CHECK_THAT(to_text(quick), ContainsSubstring("Options::advises_large_launches"));
    CHECK(large.simulate({"MENDED"}, {.advises_large_launches = true}, profile).advised);
}

TEST_CASE("Trying changes leaves the caller's buffers with the kernel's own results") {
    std::vector<int> results(60 * 1024);
    std::vector<int> expected(results.size());
    const Kernel kernel = import_kernel("tests/sim/trials/advice/pairs.cl", {"transpose"});
    const Options options{.launch = Launch::grid({60}, {256}), .device = "fermi"};
    const Report report = run(kernel, {{"in", "iota:61440"}, {"out", results}}, options);
    check(kernel, {{"in", "iota:61440"}, {"out", expected}}, options);
    CHECK(results == expected);
    CHECK_THAT(to_json(report),
               ContainsSubstring(R"("kind": "pad-array")") && ContainsSubstring(R"("cycles_saved")"));
    CHECK_THAT(to_text(report), ContainsSubstring("tile[32][33]"));
}

} // namespace
} // namespace stagesim
