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
    CHECK_THAT(report.findings.front().message, ContainsSubstring("cannot finish"));
}

TEST_CASE("a loop whose condition cannot change is a deadlock, whatever else it does") {
    const std::string loop =
        GENERATE(as<std::string>{}, "for (int k = 0, j = 0; k < n; ++j) if (data[i] > j) data[i] += j;",
                 "for (uint k = n; k >= 0; --k) data[i] += k;",
                 "while (true) { for (int j = 0; j < n; ++j) if (data[i] & 1) data[i] += 3; ++data[i]; }",
                 "int tries = 0; while (data[i] != -1) ++tries; data[i] = tries;");
    INFO(loop);
    const Report report =
        checked("kernel void endless(global int* data, int n) { int i = get_global_id(0); " + loop + "}",
                {{"data", "zeros:128"}, {"n", 5}}, {.limits = {.instructions_per_wavefront = 100'000}});
    REQUIRE_THAT(report, HasFinding("deadlock"));
    CHECK_THAT(report.findings.front().message, ContainsSubstring("cannot finish"));
}

TEST_CASE("a loop that may yet end passes the limit, and leaves the buffers as they were") {
    const std::string loop = GENERATE(
        as<std::string>{}, "for (int k = 0; k < n; ++k) data[i] += k;", "while (data[i] < n) ++data[i];",
        "for (int k = 0; k < n; ++k) { data[i] += k; barrier(CLK_GLOBAL_MEM_FENCE); }",
        "bool done = false; while (!done) if (++data[i] == n) done = true;",
        "while (true) if (++data[i] == n) { if (n > 0) break; }",
        "while (true) { for (int k = 0; k < n; ++k) data[i] += k; if (n > 0) return; }",
        "int k = 0; do data[i] = ++k == n; while (!data[i]);");
    INFO(loop);
    std::vector<int> data(128, 7);
    CHECK_THROWS_WITH(
        checked("kernel void slow(global int* data, int n) { int i = get_global_id(0); " + loop + "}",
                {{"data", data}, {"n", 1'000'000}}, {.limits = {.instructions_per_wavefront = 100'000}}),
        ContainsSubstring("Limits::instructions_per_wavefront") && !ContainsSubstring("cannot finish"));
    CHECK(data == std::vector<int>(128, 7));
}

TEST_CASE("errors on the way to the limit are still reported") {
    const Report report =
        checked("__global__ void slow(int* data) { data[-1] = 0; for (int k = 0; k < 1000000; ++k) "
                "data[threadIdx.x] += k; }",
                {{"data", "zeros:64"}},
                {.launch = Launch::grid({1}, {64}), .limits = {.instructions_per_wavefront = 10'000}});
    CHECK(kinds_in(report) == std::vector<std::string>{"out-of-bounds"});
    CHECK_FALSE(report.finished);
    CHECK_THAT(report.passed_limit,
               ContainsSubstring("thread 0 of block 0") && ContainsSubstring("for a warp"));
    CHECK_THAT(to_text(report), ContainsSubstring("Stopped") && !ContainsSubstring("cannot finish"));
}

TEST_CASE("a deadlock names the file of a line outside the main one") {
    const Report report = checked("__global__ void waits(int* flag) {\n#line 40 \"wait.h\"\n"
                                  "while (atomicAdd(flag, 0) == 0) {}\n}",
                                  {{"flag", "zeros:1"}});
    REQUIRE_THAT(report, HasFinding("deadlock"));
    CHECK_THAT(report.findings.front().message, ContainsSubstring("line 40 of wait.h"));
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

TEST_CASE("unwritten values are followed bit by bit") {
    const auto storing = [](const std::string& value) {
        return checked("__global__ void bits(int* out) { __shared__ int cells[64]; int i = threadIdx.x;"
                       "if (i % 32 < 8) cells[i] = i; out[blockIdx.x * 64 + i] = " +
                       value + "; }");
    };
    CHECK_THAT(storing("(cells[i] & 15) | (i << 4)"), HasFinding("uninitialized-read"));
    CHECK_THAT(storing("(cells[i] | 1) & 1"), IsClean());
    CHECK_THAT(storing("__ballot_sync(~0u, cells[i] > 3) & 0xff"), IsClean());
}

TEST_CASE("an unwritten value is worded by where it came from and where it went") {
    const auto message_of = [](const std::string& source) {
        return checked(source, {}, {.launch = {{{32}, {32}}}}).findings.at(0).message;
    };
    CHECK_THAT(
        message_of("kernel void k(global int* out) { out[get_global_id(0)] = work_group_broadcast(1, 40); }"),
        ContainsSubstring("broadcast from work-item 40"));
    CHECK_THAT(
        message_of(
            R"(__global__ void k() { __shared__ int name; asm("bar.sync %0, 32;" :: "r"(name & 1)); })"),
        ContainsSubstring("names a barrier"));
}

TEST_CASE("a value that was made up after a fault leads to no other finding") {
    const auto [body, kind] = GENERATE(table<std::string, std::string>({
        {"out[i] = 100 / in[i + 1];", "out-of-bounds"},
        {"out[in[i + 64] + 128 * (i < 64)] = 1;", "out-of-bounds"},
        {"local int index[64]; out[index[get_local_id(0)]] = 1;", "uninitialized-read"},
        {"local int step; for (int k = 0; k < 8; k += step) out[i] = 1;", "uninitialized-read"},
    }));
    const Report report = checked(
        "kernel void follow(global int* in, global int* out) { int i = get_global_id(0); " + body + "}",
        {{"in", "iota:128"}});
    CHECK(kinds_in(report) == std::vector{kind});
}

TEST_CASE("a race is found that the forward order would hide") {
    CHECK_THAT(checked(R"(__global__ void last_by_number(int* parts, int* tickets, int* total) {
        if (threadIdx.x != 0) return;
        parts[blockIdx.x] = 1;
        __threadfence();
        atomicAdd(tickets, 1);
        __threadfence();
        if (blockIdx.x == gridDim.x - 1) *total = parts[0];
    })"),
               HasFinding("data-race", 7));

    CHECK_THAT(checked(R"(__global__ void never_drained(int* out) {
        __shared__ int cells[32];
        for (int k = 0; k < 4; ++k) {
            if (threadIdx.x < 32) {
                cells[threadIdx.x] = k;
                asm volatile("bar.arrive 1, 64;");
            } else {
                asm volatile("bar.sync 1, 64;");
                out[blockIdx.x * 64 + threadIdx.x] += cells[threadIdx.x - 32];
            }
        }
    })"),
               HasFinding("data-race", 5));

    CHECK_THAT(checked(R"(#include <cuda/barrier>
    __global__ void count_too_low(int* out) {
        __shared__ cuda::barrier<cuda::thread_scope_block> filled;
        __shared__ int cells[64];
        if (threadIdx.x == 0) init(&filled, 32);
        __syncthreads();
        if (threadIdx.x < 64) {
            cells[threadIdx.x] = 1;
            (void)filled.arrive();
        } else {
            filled.wait_parity(false);
            out[threadIdx.x] = cells[threadIdx.x - 64] + cells[threadIdx.x - 32];
        }
    })",
                       {}, {.launch = Launch::grid({1}, {96})}),
               HasFinding("data-race", 12));
}

TEST_CASE("the last block may read through volatile loads, and reset its counter") {
    const std::string source = R"(__device__ unsigned tickets;
    __global__ void last_block(QUALIFIER int* parts, int* total) {
        if (threadIdx.x != 0) return;
        parts[blockIdx.x] = 1;
        __threadfence();
        if (atomicAdd(&tickets, 1) == gridDim.x - 1) {
            *total = parts[0] + parts[1];
            tickets = 0;
        }
    })";
    CHECK_THAT(checked("#define QUALIFIER volatile\n" + source), IsClean());
    CHECK_THAT(checked("#define QUALIFIER\n" + source), HasFinding("data-race", 8));
}

TEST_CASE("a warp's lanes must name one barrier") {
    CHECK_THAT(
        checked(
            R"(__global__ void split() { asm volatile("barrier.sync %0, 64;" ::"r"(1 + threadIdx.x % 2)); })"),
        HasFinding("barrier-divergence"));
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
