// The bounds lie a little below the figures in docs/reference/accuracy.md. A change that improves those
// should tighten these.
#include "tests/h100/score.hpp"
#include "tests/support/catch.hpp"

#include <fmt/format.h>

namespace stagesim::test {
namespace {

void check_accuracy(const std::vector<KernelScore>& kernels, std::size_t count, const SetScore& bound) {
    REQUIRE(kernels.size() == count);
    INFO(table_of(kernels));
    const SetScore score = summarize(kernels);
    CHECK(score.error <= bound.error);
    CHECK(score.pairs >= bound.pairs);
    CHECK(score.reasons >= bound.reasons);
    CHECK(score.lines >= bound.lines);
    CHECK(score.passes >= bound.passes);
    CHECK(score.sectors >= bound.sectors);
    CHECK(score.occupancy >= bound.occupancy);
    CHECK(score.in_range >= bound.in_range);
}

} // namespace

TEST_CASE("The staging kernels are predicted as the card ran them") {
    check_accuracy(score_kernels("staging"), 51,
                   {.error = 0.05,
                    .pairs = 0.98,
                    .reasons = 0.92,
                    .lines = 0.86,
                    .passes = 0.99,
                    .sectors = 0.99,
                    .occupancy = 0.99,
                    .in_range = 0.95});
}

TEST_CASE("So are the kernels that nothing was fitted to") {
    check_accuracy(score_kernels("held_out"), 28,
                   {.error = 0.07,
                    .pairs = 0.92,
                    .reasons = 0.89,
                    .lines = 0.79,
                    .passes = 0.99,
                    .sectors = 0.99,
                    .occupancy = 0.95,
                    .in_range = 0.9});
}

TEST_CASE("So are kernels as people tune them") {
    const std::vector<KernelScore> kernels = score_kernels("production");
    check_accuracy(kernels, 29,
                   {.error = 0.09,
                    .pairs = 0.95,
                    .reasons = 0.8,
                    .lines = 0.6,
                    .passes = 0.85,
                    .sectors = 0.95,
                    .occupancy = 0.9,
                    .in_range = 0.9});
    for (const KernelScore& kernel : kernels) {
        INFO(kernel.name);
        CHECK(std::abs(kernel.error()) <= 0.4);
    }
}

TEST_CASE("So are kernels for tensor cores, tensor copies and clusters") {
    // The references multiply without tensor cores, and take long to time.
    check_accuracy(
        score_kernels("tensor", "__(?!reference)"), 18,
        {.error = 0.12, .pairs = 0.9, .reasons = 0.8, .lines = 0.6, .passes = 0.95, .sectors = 0.85});
}

TEST_CASE("An H200 is predicted as well") {
    check_accuracy(score_kernels("held_out", "", "h200"), 28,
                   {.error = 0.08, .pairs = 0.9, .occupancy = 0.95, .in_range = 0.9});
}

TEST_CASE("The instruction cache, matching and random reads are within 15% on their controls") {
    const std::vector<KernelScore> kernels = score_kernels("controls", "matchany|reach");
    REQUIRE(kernels.size() == 5);
    for (const auto& set : {kernels, score_kernels("probes", "code__kb(24|64|256)_warps16")}) {
        REQUIRE_FALSE(set.empty());
        for (const KernelScore& kernel : set) {
            INFO(kernel.name);
            CHECK(std::abs(kernel.error()) <= 0.15);
        }
    }
}

TEST_CASE("Each mechanism that those do not reach is within 13% on its microbenchmark") {
    const std::vector<KernelScore> kernels = score_kernels(
        "micro", "atomic__(bins32|chain|fence|one_word|uniform)|combine__(gap8|words8)|constant__eight|"
                 "copy__bulk_large|fair__waves|l2__write_halves|launch__one_slot|port__read_sectors|"
                 "rate__(double|fast)|sharedatomic__(count|same)");
    REQUIRE(kernels.size() == 18);
    for (const KernelScore& kernel : kernels) {
        INFO(kernel.name);
        CHECK(std::abs(kernel.error()) <= 0.13);
    }
}

TEST_CASE("The tables of all sets are printed on request", "[.table]") {
    const std::string device = GENERATE("h100", "h200");
    const std::string set = GENERATE("blind", "held_out", "staging", "further", "production", "tensor",
                                     "tuned", "controls", "micro", "probes");
    if (set == "tensor" && device != "h100") {
        return;
    }
    const std::vector<KernelScore> kernels = score_kernels(set, "", device);
    REQUIRE_FALSE(kernels.empty());
    fmt::print("{} on {}\n{}\n", set, device, table_of(kernels));
}

} // namespace stagesim::test
