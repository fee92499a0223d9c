#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

// One kernel, written separately in each language. It has a loop, a guard, a bank conflict and a strided
// read.
namespace {

using namespace stagesim::dsl;

STAGESIM_KERNEL(in_dsl, Global<const float> in, Global<float> out, Value<int> n) {
    Local<float, 2> a("a", 8, 8);
    Local<float, 2> b("b", 8, 32);
    auto x = local_id(0);
    auto y = local_id(1);
    auto column = group_id(0) * 8 + x;
    auto row = group_id(1) * 8 + y;
    Var<float> sum = 0;
    For(base, 0, n, 8) {
        a[y][x] = in[row * n + base + x];
        b[x][y] = in[column * n + base + y];
        barrier();
        For(k, 0, 8) {
            sum += a[y][k] * b[x][k];
        }
        barrier();
    }
    If(row < n && column < n - 3) {
        out[row * n + column] = sum;
    }
}

constexpr const char* in_opencl = R"(
    kernel void k(global const float* in, global float* out, int n) {
        local float a[8][8], b[8][32];
        int x = get_local_id(0), y = get_local_id(1);
        int column = get_group_id(0) * 8 + x, row = get_group_id(1) * 8 + y;
        float sum = 0;
        for (int base = 0; base < n; base += 8) {
            a[y][x] = in[row * n + base + x];
            b[x][y] = in[column * n + base + y];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            for (int k = 0; k < 8; ++k) sum += a[y][k] * b[x][k];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        }
        if (row < n && column < n - 3) out[row * n + column] = sum;
    })";

constexpr const char* in_cuda = R"(
    __global__ void k(const float* in, float* out, int n) {
        __shared__ float a[8][8], b[8][32];
        int x = threadIdx.x, y = threadIdx.y;
        int column = blockIdx.x * 8 + x, row = blockIdx.y * 8 + y;
        float sum = 0;
        for (int base = 0; base < n; base += 8) {
            a[y][x] = in[row * n + base + x];
            b[x][y] = in[column * n + base + y];
            __syncthreads();
            for (int k = 0; k < 8; ++k) sum += a[y][k] * b[x][k];
            __syncthreads();
        }
        if (row < n && column < n - 3) out[row * n + column] = sum;
    })";

stagesim::Profile profile_on(const char* device, const stagesim::Kernel& kernel) {
    const stagesim::Arguments arguments{{"in", "iota:4096"}, {"out", "zeros:4096"}, {"n", 64}};
    return *stagesim::profile(kernel, arguments,
                              {.launch = {{{64, 64}, {8, 8}}}, .device = device, .advises = false})
                .profile;
}

std::uint64_t acks_of(const stagesim::Profile& profile) {
    std::uint64_t acks = 0;
    for (const stagesim::InstructionProfile& instruction : profile.instructions) {
        acks += instruction.opcode == "wait_ack" ? instruction.executed : 0;
    }
    return acks;
}

} // namespace

TEST_CASE("one kernel costs the same in the three languages") {
    const std::vector others{stagesim::import_kernel("k.cl", {.text = in_opencl}),
                             stagesim::import_kernel("k.cu", {.text = in_cuda})};
    for (const std::string device : {"rv730", "cypress", "h100"}) {
        const stagesim::Profile expected = profile_on(device.c_str(), in_dsl);
        CHECK((acks_of(expected) > 0) == (device == "rv730"));
        for (const stagesim::Kernel& kernel : others) {
            INFO(device << ", " << (&kernel == others.data() ? "OpenCL C" : "CUDA"));
            const stagesim::Profile profile = profile_on(device.c_str(), kernel);
            CHECK(acks_of(profile) == acks_of(expected));
            CHECK(profile.total.local_passes == expected.total.local_passes);
            CHECK(profile.total.global_transactions == expected.total.global_transactions);
            CHECK(profile.cycles == Approx(expected.cycles).epsilon(0.1));
        }
    }
}
