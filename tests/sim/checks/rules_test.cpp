#include "tests/sim/checks/kernels.hpp"

// Rules at the edges of the executor's short cuts.
namespace stagesim::checks_test {

TEST_CASE("a loop that provably never ends is found without running to the limit") {
    const std::string loop =
        GENERATE(as<std::string>{}, "for (uchar k = 0; k < 300; ++k) data[i] += k;",
                 "for (uint s = 32; s >= 0; s >>= 1) { data[i] += 1; barrier(CLK_LOCAL_MEM_FENCE); }",
                 "for (int k = 0; k < 8;) for (int j = 0; j < 3; ++j) data[i] += j;",
                 "while (atomic_add(&data[0], 0) != -1) {}");
    INFO(loop);
    const Report report =
        checked("kernel void endless(global int* data) { int i = get_global_id(0); " + loop + "}", {},
                {.limits = {.instructions_per_wavefront = 10'000'000}});
    REQUIRE_THAT(report, HasFinding("deadlock"));
    CHECK_THAT(report.findings.front().message, Catch::Contains("cannot finish"));
}

TEST_CASE("any other endless loop stops at the limit, with the buffers as they were") {
    std::vector<int> data(128, 7);
    const Report report = checked("kernel void endless(global int* data) { while (data[get_global_id(0)] |= "
                                  "1) data[get_global_id(0)] += 2; }",
                                  {{"data", data}}, {.limits = {.instructions_per_wavefront = 100'000}});
    REQUIRE_THAT(report, HasFinding("deadlock"));
    CHECK_THAT(report.findings.front().explanation, Catch::Contains("--max-instructions"));
    CHECK(data == std::vector<int>(128, 7));
}

TEST_CASE("a long loop around a short one is not taken to be endless") {
    CHECK_THAT(checked(R"(kernel void long_loop(global int* data) {
        for (int k = 0; k < 20000; ++k)
            for (int j = 0; j < 3; ++j) data[get_global_id(0)] += j;
    })"),
               IsClean());
}

TEST_CASE("a work-group may wait for a later one") {
    CHECK_THAT(checked(R"(__global__ void relay(int* flag) {
        if (threadIdx.x == 0) while (atomicCAS(flag, gridDim.x - 1 - blockIdx.x, gridDim.x - blockIdx.x) != gridDim.x - 1 - blockIdx.x) {}
    })",
                       {{"flag", "zeros:1"}}, {.launch = Launch::grid({20}, {32})}),
               IsClean());
}

TEST_CASE("tiny work-groups keep their own ids, arrays and barriers") {
    const Options tiny{.launch = Launch{{24, 4}, {3, 2}}};
    const auto with_body = [](const std::string& body) {
        return "kernel void tiny(global int* out) { local int cells[6];"
               "int own = get_local_id(1) * get_local_size(0) + get_local_id(0);"
               "int group = get_group_id(1) * get_num_groups(0) + get_group_id(0);" +
               body + "}";
    };

    std::vector<int> out(96);
    REQUIRE_THAT(checked(with_body("cells[own] = 10 * group + own; barrier(CLK_LOCAL_MEM_FENCE);"
                                   "out[6 * group + own] = cells[5 - own];"),
                         {{"out", out}}, tiny),
                 IsClean());
    for (std::size_t index = 0; index < out.size(); ++index) {
        CHECK(out[index] == static_cast<int>(10 * (index / 6) + 5 - index % 6));
    }
    CHECK_THAT(checked(with_body("cells[own + 1] = 1;"), {}, tiny), HasFinding("out-of-bounds"));
    CHECK_THAT(
        checked(
            with_body(
                "out[6 * group + own] = 1; barrier(CLK_GLOBAL_MEM_FENCE); out[6 * (group ^ 1) + own] = 2;"),
            {}, tiny),
        HasFinding("data-race"));
    CHECK_THAT(checked(with_body("if (group % 2) barrier(CLK_LOCAL_MEM_FENCE);"), {}, tiny), IsClean());
}

TEST_CASE("masking an unwritten value does not make it written, but setting a bit-field does") {
    CHECK_THAT(
        checked("kernel void masked(global int* out) { local int cell; out[get_global_id(0)] = cell & 63; }"),
        HasFinding("uninitialized-read"));
    CHECK_THAT(checked(R"(struct Packed { unsigned low : 3, high : 27; };
    __global__ void pack(Packed* out) {
        Packed value;
        value.low = 0;
        value.high = threadIdx.x;
        out[blockIdx.x * 64 + threadIdx.x] = value;
    })"),
               IsClean());
}

TEST_CASE("a warp at __syncthreads meets those that call barrier 0 by its name") {
    CHECK_THAT(checked(R"(__global__ void specialized(int* out) {
        __shared__ int cell;
        if (threadIdx.x < 32) {
            if (threadIdx.x == 0) cell = 1;
            asm volatile("bar.arrive 0, 64;");
        } else {
            __syncthreads();
            out[blockIdx.x * 64 + threadIdx.x] = cell;
        }
    })"),
               IsClean());
}

TEST_CASE("an atomic in shared memory orders nothing between blocks") {
    CHECK_THAT(checked(R"(__global__ void handover(int* out) {
        __shared__ int flag;
        if (threadIdx.x != 0) return;
        flag = 0;
        if (blockIdx.x == 0) *out = 1;
        __threadfence();
        atomicAdd(&flag, 1);
        __threadfence();
        if (blockIdx.x == 1) *out = 2;
    })"),
               HasFinding("data-race"));
}

} // namespace stagesim::checks_test
