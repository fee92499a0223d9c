#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

namespace stagesim::tests {
namespace {

const std::string sums = R"(
kernel void tiled(global const float* in, global float* out, int n) {
    local float tile[64];
    float sum = 0;
    for (int first = 0; first LAST n; first += 64) {
        int i = first + get_local_id(0);
        tile[get_local_id(0)] = i < n ? in[i] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 64; ++k) sum += tile[k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0) *out = sum;
}
kernel void plain(global const float* in, global float* out, int n) {
    float sum = 0;
    for (int k = n - 1; k >= 0; --k) sum += in[k];
    if (get_global_id(0) == 0) *out = sum;
}
)";
const std::string verify_sums =
    "stagesim verify sums.cl --kernel tiled --global 64 --local 64 --arg in=any:n --arg out=zeros:1 ";

std::string command_in(const nlohmann::json& report) {
    return report["verification"]["counterexample"]["command"];
}

TEST_CASE_METHOD(Workspace, "a wrong sum at a ragged edge is found against a reference") {
    write("sums.cl", sums);
    const std::string command = verify_sums + "--arg n=64..200 --against sums.cl:plain --json report.json ";
    const auto wrong = shell(command + "'-DLAST=+64<='");
    CHECK(wrong.status == 1);
    CHECK_THAT(wrong.output, ContainsSubstring("wrong-output") && ContainsSubstring("refuted with n=65"));
    const auto again = shell(command_in(json("report.json")));
    CHECK(again.status == 1);
    CHECK_THAT(again.output, ContainsSubstring("wrong-output"));

    CHECK(shell(command + "'-DLAST=<'").status == 0);
    CHECK(json("report.json")["verification"]["outcome"] == "unrefuted");
}

TEST_CASE_METHOD(Workspace, "a counterexample that no recipe gives is saved as a NumPy file") {
    write("falls.cl", R"(
kernel void falls(global const int* in, global int* out) {
    int i = get_global_id(0);
    if (in[i] == 77 && in[i + 1] != 77) out[i + 64] = 1;
})");
    const auto result =
        shell("mkdir data; stagesim verify falls.cl --global 64 --local 64 --arg in=any:65:77..99 "
              "--arg out=zeros:64 --data-folder data --json report.json");
    CHECK(result.status == 1);
    const std::string command = command_in(json("report.json"));
    CHECK_THAT(command, ContainsSubstring("in=data/in-") && ContainsSubstring(".npy"));
    CHECK_THAT(shell(command).output, ContainsSubstring("out-of-bounds"));
}

TEST_CASE_METHOD(Workspace, "shards of a range prove it only together") {
    write("sums.cl", sums);
    const std::string command = verify_sums + "--arg n=1..50 '-DLAST=<' ";
    REQUIRE(shell(command + "--shard 1/2 --json 1.json && " + command + "--shard 2/2 --json 2.json").status ==
            0);
    CHECK_THAT(shell("stagesim merge 1.json 2.json").output, ContainsSubstring("proved for all 50 launches"));
    CHECK_THAT(shell("stagesim merge 1.json").errors, ContainsSubstring("shard 2 of 2 is missing"));
    shell(command + "-DOTHER --shard 2/2 --json other.json");
    CHECK(shell("stagesim merge 1.json other.json").status == 2);
}

TEST_CASE_METHOD(Workspace, "a range that cannot be run is named with its values") {
    write("sums.cl", sums);
    const auto [flags, message] = GENERATE(table<std::string, std::string>({
        {"--arg n=9..1", "n=9..1 is empty"},
        {"--arg n=1..9 --offset 'm+1'", "m+1"},
        {"--arg n=-1..9", "n=-1"},
    }));
    const auto result = shell(verify_sums + "'-DLAST=<' " + flags);
    CHECK(result.status == 2);
    CHECK_THAT(result.errors, ContainsSubstring(message));
}

} // namespace
} // namespace stagesim::tests
