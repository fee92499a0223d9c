// What CUDA files import as. What they compute, and what the checker makes of them, is in tests/cases.

#include "isa/program/program.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/import.hpp>

#include <algorithm>
#include <array>

namespace stagesim::isa {
namespace {

Program import_cuda(const std::string& text, ImportOptions options = {}) {
    options.text = text;
    return import_kernel("kernel.cu", options).program();
}

std::vector<Instruction> instructions_of(const Program& program, Opcode opcode) {
    std::vector<Instruction> found;
    for (const Instruction* instruction : flatten(program)) {
        if (instruction->opcode == opcode) {
            found.push_back(*instruction);
        }
    }
    return found;
}

TEST_CASE("A built-in variable is one instruction, at the user's line") {
    const Program program = import_cuda("__global__ void k(unsigned* out) {\n *out = threadIdx.y;\n}");
    const std::vector<const Instruction*> all = flatten(program);
    REQUIRE(all.size() == 3);
    CHECK(all[0]->opcode == Opcode::local_id);
    CHECK(all[0]->attributes.dimension == 1);
    CHECK(program.locations[all[0]->location].line == 2);
}

TEST_CASE("A template is instantiated by name, with typedefs and default arguments") {
    const std::string text = R"(
        namespace sums {
        using Real = double;
        template <class T, int N = 8> __global__ void reduce(T* out) { __shared__ T tile[N]; *out = tile[0]; }
        })";
    const auto tile_bytes = [&](const std::string& kernel) {
        const Program program = import_cuda(text, {.kernel = kernel});
        return std::ranges::find(program.arrays, "tile", &Array::name)->bytes;
    };
    CHECK(tile_bytes("sums::reduce<float, 256>") == 1024);
    CHECK(tile_bytes("sums::reduce<sums::Real>") == 64);
    CHECK_THROWS_WITH(tile_bytes("sums::reduce<256>"), ContainsSubstring("ImportOptions::kernel"));
}

TEST_CASE("Atomics and fences have the order and scope that CUDA promises") {
    const Program program = import_cuda(R"(
        #include <cuda/atomic>
        __global__ void k(int* p) {
            atomicAdd(p, 1);
            atomicMax_block(p, 1);
            cuda::atomic_ref<int, cuda::thread_scope_block>(*p).store(1);
            cuda::atomic_ref<int>(*p).fetch_or(1, cuda::memory_order_acquire);
            __threadfence_block();
        })");
    std::vector<std::pair<Order, Scope>> promises;
    for (const Opcode opcode : {Opcode::atomic, Opcode::fence}) {
        for (const Instruction& instruction : instructions_of(program, opcode)) {
            promises.emplace_back(instruction.attributes.order, instruction.attributes.scope);
        }
    }
    CHECK(promises == decltype(promises){{Order::relaxed, Scope::device},
                                         {Order::relaxed, Scope::work_group},
                                         {Order::release, Scope::work_group},
                                         {Order::acquire, Scope::device},
                                         {Order::sequentially_consistent, Scope::work_group}});
}

TEST_CASE("A load with a cache hint stays one access") {
    const Program program =
        import_cuda("__global__ void k(float4* p, float4* q) { q[0] = __ldg(p); q[1] = __ldcg(p + 1); }");
    const std::vector<Instruction> loads = instructions_of(program, Opcode::load);
    REQUIRE(loads.size() == 2);
    for (const Instruction& load : loads) {
        CHECK(access_bytes(load) == 16);
        CHECK(load.attributes.alignment == 16);
    }
    CHECK_FALSE(loads[0].attributes.bypasses_l1);
    CHECK(loads[0].attributes.is_read_only);
    CHECK(loads[1].attributes.bypasses_l1);
}

TEST_CASE("A user's macros do not reach into the headers") {
    const std::string text = R"(
        #include <cooperative_groups/memcpy_async.h>
        #include <cooperative_groups/reduce.h>
        #include <cuda_bf16.h>
        #include <cuda_pipeline.h>
        __global__ void k(T* out) { __shared__ alignas(16) T tile[N]; out[stride] = tile[n]; })";
    CHECK_NOTHROW(
        import_cuda(text, {.defines = {"T=float", "N=64", "n=3", "stride=8", "count=2", "mask=1"}}));
}

TEST_CASE("C++20, and the headers that nvcc includes unasked, are there when a file needs them") {
    CHECK_NOTHROW(import_cuda(R"(
        template <class T> concept Real = std::is_floating_point_v<T>;
        __device__ auto twice(Real auto x) { return 2 * x; }
        __global__ void k(float* p) { *p = twice(*p); })"));
}

TEST_CASE("Each kernel of a file keeps its own launch bounds and limit on registers") {
    const std::string text = R"(
        __global__ void __launch_bounds__(128, 6) bounded() {}
        __global__ void __maxnreg__(40) limited();
        __global__ void limited() {}
        template <int N> __global__ void __maxnreg__(2 * N) sized() {}
        __global__ __attribute__((annotate("another", 7))) void plain() {})";
    using Limits = std::array<std::uint64_t, 3>;
    const auto limits_of = [&](const std::string& kernel) {
        const Program program = import_cuda(text, {.kernel = kernel});
        return Limits{program.group_size_limit, program.resident_groups_wanted, program.register_limit};
    };
    CHECK(limits_of("bounded") == Limits{128, 6, 0});
    CHECK(limits_of("limited") == Limits{0, 0, 40});
    CHECK(limits_of("sized<32>") == Limits{0, 0, 64});
    CHECK(limits_of("plain") == Limits{0, 0, 0});
}

TEST_CASE("What is not supported is refused by name and line, in the kernel that uses it") {
    const auto [statement, name] = GENERATE(table<std::string, std::string>({
        {"p[0] = *(int*)malloc(4);", "malloc"},
        {"*p = tex2DLod<float4>(cudaTextureObject_t{}, 0, 0, 1).x;", "tex2DLod"},
        {R"(asm volatile("tcgen05.wait::ld.sync.aligned;");)", "tcgen05.wait::ld"},
    }));
    const std::string text = "#include <cooperative_groups.h>\n__global__ void bad(int* p) {\n" + statement +
                             "\n}\n__global__ void good() {}";
    CHECK_THROWS_WITH(import_cuda(text, {.kernel = "bad"}),
                      ContainsSubstring("kernel.cu:3") && ContainsSubstring(name));
    CHECK_NOTHROW(import_cuda(text, {.kernel = "good"}));
}

TEST_CASE("Only the kernel that asks for clusters gets them") {
    const std::string text = "__global__ void good() {}\n__global__ void __cluster_dims__(2, 4) paired() {}";
    CHECK(import_cuda(text, {.kernel = "paired"}).required_cluster_size == Extent{2, 4, 1});
    CHECK_FALSE(import_cuda(text, {.kernel = "good"}).required_cluster_size);
}

} // namespace
} // namespace stagesim::isa
