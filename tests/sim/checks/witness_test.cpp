#include "tests/sim/checks/kernels.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::checks_test {
namespace {

Witness witness_of(const Report& report, std::string_view kind) {
    const Finding* const finding = report.find(kind);
    REQUIRE(finding != nullptr);
    return finding->witness;
}

std::vector<unsigned> lines_of(const std::vector<FindingLocation>& locations) {
    std::vector<unsigned> lines(locations.size());
    std::ranges::transform(locations, lines.begin(), &FindingLocation::line);
    return lines;
}

TEST_CASE("a witness gives the work-item, the element, the loops and the calls") {
    const Witness witness =
        witness_of(checked(R"(void put(local int (*tile)[8], int row) { tile[row][3] = 1; }
        void relay(local int (*tile)[8], int row) { put(tile, row); }
        kernel void overrun() {
            local int tile[4][8];
            for (int outer = 0; outer < 3; ++outer)
                for (int inner = 0; inner < 3; ++inner)
                    if (get_global_id(0) == 69)
                        relay(tile, outer * inner + (outer == 2 && inner == 1 ? 2 : 0));
        })"),
                   "out-of-bounds");
    CHECK(witness.kernel == "overrun");
    CHECK(witness.element == ArrayElement{"tile", "local", {4, 3}, (4 * 8 + 3) * sizeof(int)});
    REQUIRE(witness.participants.size() == 1);
    const Participant& writer = witness.participants.front();
    CHECK(writer.location.line == 1);
    CHECK(lines_of(writer.calls) == std::vector{2U, 8U});
    CHECK(writer.group == Position{1, 0, 0});
    CHECK(writer.work_item == Position{5, 0, 0});
    CHECK(writer.loops == std::vector<LoopPass>{{"kernel.cl", 5, 2}, {"kernel.cl", 6, 1}});
}

TEST_CASE("the witness of a race names both accesses") {
    const Report report = checked(R"(kernel void share(global int* data, global int* out) {
            if (get_global_id(0) == 3) data[9] = 1;
            if (get_global_id(0) == 70) out[0] = data[9];
        })");
    const Witness witness = witness_of(report, "data-race");
    CHECK(witness.element == ArrayElement{"data", "global", {9}, 9 * sizeof(int)});
    REQUIRE(witness.participants.size() == 2);
    CHECK(witness.participants[0].location.role == "write");
    CHECK(witness.participants[0].group == Position{0, 0, 0});
    CHECK(witness.participants[0].work_item == Position{3, 0, 0});
    CHECK(witness.participants[1].location.line == 3);
    CHECK(witness.participants[1].group == Position{1, 0, 0});
    CHECK(witness.participants[1].work_item == Position{6, 0, 0});
    CHECK_THAT(to_json(report), ContainsSubstring("\"witness\""));
}

} // namespace
} // namespace stagesim::checks_test
