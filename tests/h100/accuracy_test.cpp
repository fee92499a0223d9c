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
}

} // namespace

TEST_CASE("The staging kernels are predicted as the card ran them") {
    check_accuracy(
        score_kernels("staging"), 51,
        {.error = 0.05, .pairs = 0.98, .reasons = 0.92, .lines = 0.88, .passes = 0.99, .sectors = 0.99});
}

TEST_CASE("So are the kernels that nothing was fitted to") {
    check_accuracy(
        score_kernels("held_out"), 28,
        {.error = 0.08, .pairs = 0.92, .reasons = 0.89, .lines = 0.79, .passes = 0.99, .sectors = 0.99});
}

TEST_CASE("Each mechanism that those do not reach is within 12% on its microbenchmark") {
    const std::vector<KernelScore> kernels = score_kernels(
        "micro", "atomic__(bins32|chain|fence|one_word|uniform)|combine__(gap8|words8)|constant__eight|"
                 "copy__bulk_large|fair__waves|l2__write_halves|launch__one_slot|port__read_sectors|"
                 "rate__(double|fast)|sharedatomic__(count|same)");
    REQUIRE(kernels.size() == 18);
    for (const KernelScore& kernel : kernels) {
        INFO(kernel.name);
        CHECK(std::abs(kernel.error()) <= 0.12);
    }
}

TEST_CASE("The tables of all sets are printed on request", "[.table]") {
    for (const char* const set : {"staging", "held_out", "further", "micro"}) {
        const std::vector<KernelScore> kernels = score_kernels(set);
        REQUIRE_FALSE(kernels.empty());
        fmt::print("{}\n{}\n", set, table_of(kernels));
    }
}

} // namespace stagesim::test
