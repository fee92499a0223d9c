#include "tests/sim/checks/kernels.hpp"

#include <numeric>
#include <set>

// What findings say, what they advise, and how a race can be watched.
namespace stagesim::checks_test {
namespace {

using Kinds = std::vector<std::string>;

const std::string racy_mirror = R"(kernel void mirror(global int* data) {
    local int tile[4][16];
    int i = get_local_id(0);
    tile[i / 16][i % 16] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[i / 16][i % 16] = data[get_global_id(0)];
    data[get_global_id(0)] = tile[3 - i / 16][15 - i % 16];
})";

std::string fix_for(const std::string& source, const Options& options = {}) {
    const Report report = checked(source, {}, options);
    REQUIRE_FALSE(report.findings.empty());
    return report.findings.front().fix.value_or(Fix{}).message;
}

std::vector<int> output_of(const std::string& source, const Options& options) {
    std::vector<int> data(128);
    std::iota(data.begin(), data.end(), 1);
    checked(source, {{"data", data}}, options);
    return data;
}

std::vector<unsigned> lines_warned_of(const std::string& source) {
    const Report report = checked(source);
    REQUIRE_THAT(report, IsClean());
    std::vector<unsigned> lines(report.findings.size());
    std::ranges::transform(report.findings, lines.begin(),
                           [](const Finding& finding) { return finding.locations.front().line; });
    return lines;
}

} // namespace

TEST_CASE("a race is one finding, with its count, a witness, both lines and the reason") {
    const Report report = checked(racy_mirror, {}, {.launch = Launch{{64'000}, {64}}});
    REQUIRE(kinds_in(report) == Kinds{"data-race"});
    const Finding& race = report.findings.front();
    CHECK(race.count == 64'000);
    CHECK_THAT(race.message, ContainsSubstring("work-item 31 of group 0 reads tile[2][0] on line 7") &&
                                 ContainsSubstring("work-item 32 of group 0 writes it on line 6"));
    CHECK_THAT(race.explanation, ContainsSubstring("No barrier lies between them"));
    CHECK_THAT(race.locations.at(1).source, ContainsSubstring("= data[get_global_id(0)]"));
}

TEST_CASE("a flood of races is counted in the first work-groups, and a race on other lines is still found") {
    const std::string source = R"(kernel void flood(global int* data) {
        local int tile[64], late;
        tile[get_local_id(0)] = 1;
        data[get_global_id(0)] = tile[get_local_id(0) ^ 1];
        if (get_group_id(0) == 9000) late = 1;
    })";
    const Launch launch{{640'000}, {64}};
    const Report report = checked(source, {}, {.launch = launch, .threads = 1});
    REQUIRE(kinds_in(report) == Kinds{"data-race", "data-race"});
    CHECK_THAT(report, HasFinding("data-race", 4) && HasFinding("data-race", 5));
    CHECK_THAT(report.find("data-race", 4)->explanation,
               ContainsSubstring("The count is that of the first 1580 of 10000 groups"));
    CHECK(checked(source, {}, {.launch = launch, .threads = 7}).findings == report.findings);
}

TEST_CASE("an unwritten value is traced to its first read") {
    const Report report = checked(R"(kernel void sum(global int* data) {
        local int sums[64];
        sums[get_local_id(0)] += 1;
        data[get_global_id(0)] = sums[get_local_id(0)];
    })");
    REQUIRE_THAT(report, HasFinding("uninitialized-read", 3) && HasFinding("uninitialized-read", 4));
    CHECK_THAT(report.findings.front().message,
               ContainsSubstring("line 3 reads sums[0], which nothing wrote"));
}

TEST_CASE("a fix names a place where it was tried and worked") {
    CHECK(fix_for(racy_mirror) == "Add a barrier with the local fence flag before line 7.");

    // Just before the read, a barrier would diverge.
    CHECK(fix_for(R"(__global__ void sum(int* out) {
        __shared__ int tile[64];
        tile[threadIdx.x] = 1;
        if (threadIdx.x < 32) {
            out[blockIdx.x * 32 + threadIdx.x] = tile[threadIdx.x + 32];
        }
    })") == "Add __syncthreads() before line 4.");

    CHECK(fix_for(R"(kernel void swap(global int* in, global int* out) {
        in[get_global_id(0)] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = in[get_global_id(0) ^ 1];
    })") == "Give the barrier on line 3 the global fence flag.");

    CHECK(fix_for(R"(#include <cuda_pipeline.h>
    __global__ void stage(const int* in, int* out) {
        __shared__ int tile[2][64];
        for (int half = 0; half < 2; ++half) {
            __pipeline_memcpy_async(&tile[half][threadIdx.x], in, 4);
            __pipeline_commit();
        }
        __pipeline_wait_prior(2);
        out[blockIdx.x * 64 + threadIdx.x] = tile[0][threadIdx.x];
    })") == "Lower the count of the wait on line 8 to 1.");
}

TEST_CASE("no fix is offered where no barrier would help") {
    CHECK(fix_for("kernel void same(global int* out) {\n out[get_group_id(0)] = 1;\n }").empty());
    CHECK(fix_for(R"(kernel void across(global int* data, global int* out) {
        data[get_global_id(0)] = 1;
        out[get_global_id(0)] = data[get_global_id(0) ^ 64];
    })")
              .empty());
}

TEST_CASE("trying fixes leaves the kernel's own results in the buffers") {
    CHECK(output_of(racy_mirror, {.advises = true}) == output_of(racy_mirror, {.advises = false}));
}

TEST_CASE("of two barriers that could each go, only one is listed") {
    CHECK(lines_warned_of(R"(kernel void mirror(global int* data) {
        local int tile[64];
        tile[get_local_id(0)] = data[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        barrier(CLK_LOCAL_MEM_FENCE);
        data[get_global_id(0)] = tile[63 - get_local_id(0)];
    })") == std::vector{5U});
}

TEST_CASE("a barrier that only a later work-group needs is not listed") {
    CHECK(lines_warned_of(R"(kernel void mirror(global int* data) {
        local int tile[64];
        tile[get_local_id(0)] = data[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        data[get_global_id(0)] = tile[get_local_id(0) ^ get_group_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    })") == std::vector{6U});
}

TEST_CASE("a barrier between atomics whose order matters is not listed") {
    CHECK(lines_warned_of(R"(kernel void tally(global int* out) {
        local int total;
        if (get_local_id(0) == 0) total = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_add(&total, 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = atomic_max(&total, 0);
    })")
              .empty());
}

TEST_CASE("schedules change a racy kernel's output, and each repeats its own") {
    const std::string early_read = R"(kernel void stage(global int* data) {
        local int tile[64];
        event_t arrived = async_work_group_copy(tile, data + 64 * get_group_id(0), 64, 0);
        int early = tile[get_local_id(0)];
        wait_group_events(1, &arrived);
        data[get_global_id(0)] = early;
    })";
    for (const std::string& source : {racy_mirror, early_read}) {
        CHECK(output_of(source, {}) != output_of(source, {.schedule = {Schedule::Order::reverse}}));
        std::set<std::vector<int>> outputs;
        for (std::uint64_t seed = 0; seed < 6; ++seed) {
            const Options options{.schedule = {Schedule::Order::random, seed}};
            outputs.insert(output_of(source, options));
            CHECK(outputs.contains(output_of(source, options)));
        }
        CHECK(outputs.size() > 1);
    }
}

TEST_CASE("with acks placed by hand") {
    const Options manual{.acks = Acks::manual};
    const auto mirror = [](const std::string& between) {
        return "kernel void mirror(global int* data) {\n"
               "    local int tile[64];\n"
               "    tile[get_local_id(0)] = data[get_global_id(0)];\n" +
               between + "\n    data[get_global_id(0)] = tile[63 - get_local_id(0)];\n}";
    };

    SECTION("a read before the ack gets the stale value") {
        const std::string source = R"(kernel void twice(global int* data) {
            data[get_global_id(0)] += 100;
            data[get_global_id(0)] += 10;
        })";
        CHECK(output_of(source, manual).front() == 11);
        CHECK(output_of(source, {}).front() == 111);
        CHECK(fix_for(source, manual) == "Add wait_ack() before line 3.");
    }
    SECTION("an ack is no barrier") {
        CHECK_THAT(checked(mirror("wait_ack();"), {}, manual), HasFinding("data-race"));
    }
    SECTION("an ack after the barrier comes too late for other wavefronts") {
        CHECK_THAT(checked(mirror("barrier(CLK_LOCAL_MEM_FENCE); wait_ack();"), {}, manual),
                   HasFinding("ack-hazard"));
    }
}

} // namespace stagesim::checks_test
