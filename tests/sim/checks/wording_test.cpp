#include "tests/sim/checks/kernels.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <fstream>

// Findings point a beginner to the right line, in the words of the kernel's language.
namespace stagesim::checks_test {
namespace {

Finding first_finding(const std::string& source) {
    const Report report = checked(source);
    REQUIRE_FALSE(report.findings.empty());
    return report.findings.front();
}

} // namespace

TEST_CASE("a race across the end of a loop's pass says so, and does not deny the barrier in between") {
    const Finding race = first_finding(R"(kernel void refill(global int* data) {
        local int tile[64];
        for (int pass = 0; pass < 3; ++pass) {
            tile[get_local_id(0)] = pass;
            barrier(CLK_LOCAL_MEM_FENCE);
            data[get_global_id(0)] += tile[63 - get_local_id(0)];
        }
    })");
    CHECK_THAT(race.message, ContainsSubstring("on line 4, in the loop's next pass"));
    CHECK_THAT(race.explanation, !ContainsSubstring("No barrier lies between them"));
}

TEST_CASE("a finding leads with the kernel's line, unless the helper has several") {
    const std::string kernel = R"(
        __global__ void mirror(int* out) {
            __shared__ int tile[64];
            put(tile, threadIdx.x);
            out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
        })";
    const auto line_of_write = [&](const std::string& helper) {
        const Finding race = first_finding(helper + kernel);
        const auto write = std::ranges::find(race.locations, "write", &FindingLocation::role);
        REQUIRE(write != race.locations.end());
        return write->line;
    };
    CHECK(line_of_write("__device__ void put(int* tile, int i) { tile[i] = i; }") == 4);
    CHECK(line_of_write("__device__ void put(int* tile, int i) { int twice = 2 * i;\n tile[i] = twice; }") ==
          2);
}

TEST_CASE("a line in a header is named with its file, in the message and in the fix") {
    const tools::process::TemporaryDirectory folder;
    std::ofstream(folder.path() / "mirror.h") << R"(__device__ int mirror(int* tile) {
        tile[threadIdx.x] = 1;
        return tile[63 - threadIdx.x];
    })";
    std::ofstream(folder.path() / "kernel.cu") << R"(#include "mirror.h"
    __global__ void k(int* out) {
        __shared__ int tile[64];
        out[threadIdx.x] = mirror(tile);
    })";
    const Report report =
        check(import_kernel(folder.path() / "kernel.cu"), {}, {.launch = Launch{{64}, {64}}});
    REQUIRE_THAT(report, HasFinding("data-race"));
    const Finding& race = report.findings.front();
    CHECK_THAT(race.message,
               ContainsSubstring("line 2 of mirror.h") && ContainsSubstring("line 3 of mirror.h"));
    CHECK(race.fix.value_or(Fix{}).message == "Add __syncthreads() before line 3 of mirror.h.");
}

TEST_CASE("a verdict on CUDA speaks of threads and blocks") {
    const Report report =
        checked("__global__ void fill(int* out) { out[blockIdx.x * 64 + threadIdx.x] = 1; }");
    CHECK_THAT(to_text(report), ContainsSubstring("128 threads in blocks of 64"));
}

TEST_CASE("__syncwarp is offered only if it mends every racing pair") {
    const auto advice_for = [](const std::string& partner) {
        const Finding race = first_finding(R"(__global__ void swap(int* out) {
            __shared__ int tile[64];
            tile[threadIdx.x] = 1;
            out[blockIdx.x * 64 + threadIdx.x] = tile[)" +
                                           partner + "];\n}");
        return race.explanation + race.fix.value_or(Fix{}).message;
    };
    CHECK_THAT(advice_for("threadIdx.x ^ 1"), ContainsSubstring("Add __syncwarp()"));
    // The first pair that is found shares a warp here, and a later one does not.
    CHECK_THAT(advice_for("(threadIdx.x + 1) % 64"),
               ContainsSubstring("Add __syncthreads()") && !ContainsSubstring("__syncwarp"));
}

} // namespace stagesim::checks_test
