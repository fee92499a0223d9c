#include "tests/isa/export/support.hpp"
#include "tests/isa/frontends/dsl/kernels/everything.cpp"
#include "tests/support/catch.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/stagesim.hpp>

#include <fstream>
#include <numeric>

namespace {

using stagesim::Kernel;
using stagesim::isa::exporting::Language;

STAGESIM_KERNEL(smooth, Global<const float> in, Global<float> out, Value<int> n, Local<float> scratch) {
    default_launch({.global = {64}, .local = {32}});
    default_argument("in", "random:64");
    default_argument("out", "fill:64:-1.5");
    default_argument("n", "60");
    default_argument("scratch", "local:32");
    Constant<float> weights("weights", {0.25F, 0.5F, 0.25F});
    auto i = local_id(0);
    auto global = global_id(0);
    scratch[i] = in[global];
    barrier(Fence::local);
    Var<float> sum = 0;
    unroll();
    For(k, 0, 3) {
        If(i + k < 1 || i + k > 32) {
            Continue;
        }
        sum += weights[k] * scratch[i + k - 1];
    }
    If(global < n) {
        out[global] = sum * 2;
    }
    Else {
        out[global] += 1;
    }
}

/// The buffer "a" after a clean run by one group of 64.
std::vector<int> results_of(const Kernel& kernel) {
    std::vector<int> buffer(256);
    std::iota(buffer.begin(), buffer.end(), -20);
    const stagesim::Report report =
        stagesim::check(kernel, {{"a", buffer}}, {.launch = {{{64}, {64}}}, .advises = false});
    INFO(to_text(report));
    REQUIRE(report.is_clean());
    return buffer;
}

void check_round_trip(const Kernel& kernel, Language language) {
    INFO(export_kernel(kernel.program(), language));
    CHECK(results_of(imported_back(kernel, language)) == results_of(kernel));
}

} // namespace

TEST_CASE("an exported kernel keeps its names, loops and branches") {
    CHECK(export_kernel(smooth.record().program(), Language::opencl) == R"(// Exported by stagesim.
#pragma OPENCL FP_CONTRACT OFF

__constant float weights[3] __attribute__((aligned(16))) = {
    0.25f, 0.5f, 0.25f,
};

__kernel void smooth(__global const float* in, __global float* out, int n, __local float* scratch) {
    int i = get_local_id(0);
    int global_ = get_global_id(0);
    scratch[i] = in[global_];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0.0f;
    #pragma unroll
    for (int k = 0; k < 3; k += 1) {
        if (i + k < 1 || i + k > 32) {
            continue;
        }
        sum = fma(weights[k], scratch[i + k - 1], sum);
    }
    if (global_ < n) {
        out[global_] = sum * 2.0f;
    } else {
        out[global_] += 1.0f;
    }
}
)");
}

TEST_CASE("every part of the language is exported as source that compiles") {
    using namespace everything;
    for (const Kernel& kernel : std::vector<Kernel>{integers, floats, packed, special_floats, vectors,
                                                    control, memories, collectives, copies, whole_grid}) {
        INFO(export_kernel(kernel.program(), Language::cuda));
        CHECK_NOTHROW(imported_back(kernel, Language::cuda));
    }
    for (const Kernel& kernel : std::vector<Kernel>{integers, floats, packed, vectors, control, images}) {
        INFO(export_kernel(kernel.program(), Language::opencl));
        CHECK_NOTHROW(imported_back(kernel, Language::opencl));
    }
    CHECK_THROWS_WITH(imported_back(copies, Language::opencl), ContainsSubstring("everything.cpp:") &&
                                                                   ContainsSubstring("copy_async") &&
                                                                   ContainsSubstring("the language cuda"));
}

TEST_CASE("what only CUDA computes is refused for OpenCL C") {
    const Kernel rounds = record("k", "a", [](Global<float> a) { a[0] = Rounded(Rounding::up).sqrt(a[0]); });
    const Kernel inverts = record("k", "a", [](Global<float> a) { a[0] = erfinv(a[0]); });
    CHECK_THROWS_WITH(imported_back(rounds, Language::opencl), ContainsSubstring("a chosen direction"));
    CHECK_THROWS_WITH(imported_back(inverts, Language::opencl),
                      ContainsSubstring("erfinv cannot be exported"));
}

TEST_CASE("an approximate function without a fast form is exported in its plain one") {
    const Kernel kernel = stagesim::import_kernel("k.cu", {.text = R"(
        #include <cuda_bf16.h>
        __global__ void k(int* a) {
            const nv_bfloat16 x = a[threadIdx.x] / 4.f;
            a[threadIdx.x] = float(hceil(x)) + 10 * float(hrint(x)) + 100 * float(htanh(x)) + float(hexp2(x));
        })"});
    check_round_trip(kernel, Language::opencl);
    check_round_trip(kernel, Language::cuda);
}

TEST_CASE("launch bounds and a limit on registers are exported to CUDA") {
    const Kernel bounded = imported_back(record("k", "", [] { limit_group_size(128, 6); }), Language::cuda);
    CHECK(bounded.program().group_size_limit == 128);
    CHECK(bounded.program().resident_groups_wanted == 6);

    // nvcc refuses a kernel that has both.
    const auto with_both = [] {
        limit_group_size(128);
        limit_registers(40);
    };
    const Kernel limited = imported_back(record("k", "", with_both), Language::cuda);
    CHECK(limited.program().register_limit == 40);
    CHECK(limited.program().group_size_limit == 0);
}

TEST_CASE("functions across lanes and groups mean the same in both languages") {
    const Kernel kernel = record("k", "a", [](Global<int> a) {
        Local<int> total("total");
        Private<event_t> events("events", 1);
        Local<int> tile("tile", 64);
        auto i = local_id(0);
        events[0] = async_work_group_copy(tile, a + 128, 64);
        wait_event_list(1, events);
        If(i == 0) {
            *total = 0;
        }
        barrier();
        auto x = tile[i] * 7 % 13 - 5;
        a[i] = shuffle(x, i + 3, 8) + 3 * shuffle_up(x, 2, 16) + 5 * shuffle_down(x, 3) +
               7 * shuffle_xor(x, 5) + 11 * vote_any(x > 6) + ballot(x > 0) % 1000;
        a[i + 64] = wavefront_scan_exclusive(Combine::add, x) + 3 * wavefront_reduce(Combine::minimum, x);
        atomic_max(total, x, Order::acquire_release, Scope::work_group);
        a[i + 192] =
            group_scan_inclusive(Combine::maximum, x) + 3 * group_broadcast(x, 40) + 5 * barrier_count(x < 0);
        a[i + 192] += *total;
    });
    check_round_trip(kernel, Language::opencl);
    check_round_trip(kernel, Language::cuda);
}

TEST_CASE("a struct that holds a pointer is exported as one parameter for each member") {
    const Kernel kernel = stagesim::import_kernel("view.cu", {.text = R"(
        struct View { short step; int* data; };
        __global__ void scale(View view, int bias) { view.data[threadIdx.x] = threadIdx.x * view.step + bias; })"});
    for (const Language language : {Language::opencl, Language::cuda}) {
        std::vector<int> data(4);
        const stagesim::Report report =
            stagesim::check(imported_back(kernel, language),
                            {{"view_step", 3}, {"view_data", data}, {"bias", 1}}, {.launch = {{{4}, {4}}}});
        CHECK(report.is_clean());
        CHECK(data == std::vector{1, 4, 7, 10});
    }
}

TEST_CASE("a graph that is no nest of loops is exported with gotos") {
    const Kernel kernel = stagesim::import_kernel("tangle.cl", {.text = R"(
        kernel void tangle(global int* a) {
            int i = get_local_id(0), n = a[i];
            if (n & 1) goto middle;
            for (;;) {
                n += 5;
            middle:
                for (int k = 0; k < 4; ++k) {
                    if (++n > 50) goto done;
                }
            }
        done:
            a[i] = n * i;
        })"});
    CHECK_THAT(export_kernel(kernel.program(), Language::cuda), ContainsSubstring("goto"));
    check_round_trip(kernel, Language::opencl);
    check_round_trip(kernel, Language::cuda);
}

TEST_CASE("the OpenCL host program computes what stagesim does") {
    const Kernel kernel = smooth;
    std::vector<float> simulated(64, -1.5F);
    REQUIRE(stagesim::check(kernel, {{"out", simulated}, {"n", 50}}).is_clean());

    const stagesim::tools::process::TemporaryDirectory folder;
    std::ofstream(folder.path() / "host.cpp") << export_host_program(
        kernel.program(), Language::opencl, *kernel.program().default_launch, {"", "", "50"});
    const auto result = stagesim::tools::process::run_process(
        {"sh", "-c", R"(cd "$0" && c++ -std=c++17 host.cpp -lOpenCL && POCL_CACHE_DIR="$0" ./a.out .)",
         folder.path()});
    INFO(result.errors);
    REQUIRE(result.succeeded());
    std::vector<float> computed(simulated.size());
    std::ifstream(folder.path() / "out.bin", std::ios::binary)
        .read(reinterpret_cast<char*>(computed.data()), std::span(computed).size_bytes());
    CHECK(computed == simulated);
}

TEST_CASE("the CUDA host program compiles, and a missing argument is asked for") {
    const Kernel kernel = smooth;
    const stagesim::Launch launch{{64}, {32}};
    CHECK_NOTHROW(stagesim::import_kernel(
        "host.cu", {.text = export_host_program(kernel.program(), Language::cuda, launch, {})}));
    CHECK_THROWS_WITH(export_host_program(everything::control.record().program(), Language::cuda, launch, {}),
                      ContainsSubstring("the argument a="));
    CHECK_THROWS_WITH(export_host_program(kernel.program(), Language::cuda, launch, {"data.npy"}),
                      ContainsSubstring("data.npy"));
}
