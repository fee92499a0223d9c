// What a device's compute capability changes for a kernel.
#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

namespace stagesim::generations_test {
namespace {

const Launch one_warp = Launch::grid({1}, {32});

Kernel cuda_kernel(const std::string& text) {
    return import_kernel("card.cu", {.text = text});
}

/// Empty if the device runs the kernel, whatever a check then finds.
std::string refusal(const Kernel& kernel, const std::string& device) {
    try {
        check(kernel, {{"data", "zeros:64"}}, {.launch = one_warp, .device = device, .advises = false});
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

struct Use {
    std::string statement;
    std::string name;
    std::string first_device;
};

// nvcc 13.0 refuses each of these for the cards before `first_device`.
const std::vector<Use> uses{
    {R"(asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at), "l"(data));)",
     "cp.async.ca.shared.global", "a100"},
    {R"(asm volatile("cp.async.commit_group;");)", "cp.async.commit_group", "a100"},
    {R"(asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(at));)", "mbarrier.init.shared.b64", "a100"},
    {R"(asm volatile("redux.sync.add.s32 %0, 1, -1;" : "=r"(*data));)", "redux.sync.add.s32", "a100"},
    {"*data = __reduce_add_sync(~0u, 1);", "__reduce_add_sync", "a100"},
    {"cuda::ptx::mbarrier_init(&word, 1);", "cuda::ptx::mbarrier_init", "a100"},
    {R"(asm volatile("mbarrier.arrive.shared.b64 _, [%0], 2;" ::"r"(at));)", "mbarrier.arrive.shared.b64",
     "h100"},
    {R"(asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 16;" ::"r"(at));)",
     "mbarrier.arrive.expect_tx.shared.b64", "h100"},
    {R"(asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%0], 1;}" ::"r"(at));)",
     "mbarrier.try_wait.parity.shared.b64", "h100"},
    {R"(asm volatile("{.reg .pred p; elect.sync _|p, -1;}");)", "elect.sync", "h100"},
    {R"(asm volatile("fence.proxy.async;");)", "fence.proxy.async", "h100"},
    {R"(asm volatile("cp.async.bulk.commit_group;");)", "cp.async.bulk.commit_group", "h100"},
    {"cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, data, &word, 16);",
     "cp.async.bulk", "h100"},
    {"*data = cuda::ptx::mbarrier_try_wait_parity(&word, 1);", "cuda::ptx::mbarrier_try_wait_parity", "h100"},
    {"atomicAdd((float2*)data, float2{1, 2});", "atomicAdd of a float2", "h100"},
};

/// A module with the kernel `use0` on line 2, `use1` on line 3, and so on.
Module module_of_uses() {
    std::string text = "#include <cuda/ptx>\n";
    for (std::size_t index = 0; index < uses.size(); ++index) {
        text += "__global__ void use" + std::to_string(index) + "(int* data) { __shared__ uint64_t word; " +
                "unsigned at = __cvta_generic_to_shared(&word); " + uses[index].statement + " }\n";
    }
    return import_module("card.cu", {.text = text});
}

std::uint64_t executed(const Profile& profile, std::string_view opcode) {
    std::uint64_t count = 0;
    for (const InstructionProfile& instruction : profile.instructions) {
        count += instruction.opcode == opcode ? instruction.executed : 0;
    }
    return count;
}

} // namespace

TEST_CASE("the device sets __CUDA_ARCH__, and only h100 has Hopper's macros") {
    const Kernel kernel = cuda_kernel(R"(
        __constant__ int added;
        __global__ void version(int* data) {
            data[0] = __CUDA_ARCH__ + added;
            data[1] = __CUDA_ARCH_LIST__;
        #if __CUDA_ARCH_HAS_FEATURE__(SM90_ALL) || defined(__CUDA_ARCH_SPECIFIC__)
            data[2] = 1;
        #endif
        })");
    const std::vector<std::pair<std::string, int>> versions{{"", 900},     {"h100", 900}, {"rtx4090", 890},
                                                            {"a100", 800}, {"t4", 750},   {"fermi", 200},
                                                            {"g80", 100},  {"cell", 900}};
    for (const auto& [device, version] : versions) {
        INFO(device);
        Session session({.device = device});
        session.write(session.variable<int>(kernel, "added"), std::vector{1});
        const Buffer<int> data = session.allocate<int>(3);
        CHECK(session.launch(kernel, Launch::grid({1}, {1}), {{"data", data}}).notes.empty());
        CHECK(session.read(data) == std::vector{version + 1, version, version == 900 ? 1 : 0});
    }
}

TEST_CASE("a card refuses what came later, by line and name, and names a device that has it") {
    const Module file = module_of_uses();
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const auto& [statement, name, first_device] = uses[index];
        INFO(statement);
        const Kernel kernel = file.kernel("use" + std::to_string(index));
        const bool is_hoppers = first_device == "h100";
        const std::string needs = "card.cu:" + std::to_string(index + 2) + ": " + name +
                                  " needs compute capability " + (is_hoppers ? "9.0" : "8.0");
        CHECK_THAT(refusal(kernel, "t4"),
                   StartsWith(needs + ", and t4 has 7.5") && ContainsSubstring("such as " + first_device));
        for (const char* device : {"a100", "rtx4090"}) {
            CHECK(refusal(kernel, device).substr(0, needs.size()) == (is_hoppers ? needs : ""));
        }
        CHECK(refusal(kernel, "h100").empty());
    }
}

TEST_CASE("what a guard or a constant leaves out is not refused, and a file may bring its own fallback") {
    const Kernel kernel = cuda_kernel(R"(
        #if __CUDA_ARCH__ < 800
        __device__ int __reduce_add_sync(unsigned mask, int value) {
            for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(mask, value, distance);
            return value;
        }
        #endif
        __device__ void commit(bool is_wanted) { if (is_wanted) asm volatile("cp.async.commit_group;"); }
        __global__ void sum(int* data) {
            commit(__CUDA_ARCH__ >= 800);
            data[threadIdx.x] = __reduce_add_sync(~0u, 1);
        })");
    std::vector<int> data(32);
    CHECK(run(kernel, {{"data", data}}, {.launch = one_warp, .device = "t4"}).profile.has_value());
    CHECK(data == std::vector(32, 32));
}

TEST_CASE("CUDA's library runs on every card, and its copies block on a t4") {
    const Kernel kernel = cuda_kernel(R"(
        #include <cooperative_groups/reduce.h>
        #include <cuda/barrier>
        #include <cuda_pipeline.h>
        namespace cg = cooperative_groups;
        __global__ void stage(int* data) {
            __shared__ int first[32], second[32];
            __shared__ cuda::barrier<cuda::thread_scope_block> filled;
            const auto block = cg::this_thread_block();
            if (threadIdx.x == 0) init(&filled, 32);
            __pipeline_memcpy_async(&first[threadIdx.x], &data[threadIdx.x], 4);
            __pipeline_commit();
            __pipeline_wait_prior(0);
            block.sync();
            cuda::memcpy_async(block, second, data, sizeof second, filled);
            filled.arrive_and_wait();
            const int both = first[31 - threadIdx.x] + second[31 - threadIdx.x];
            data[32 + threadIdx.x] = cg::reduce(cg::tiled_partition<32>(block), both, cg::plus<int>());
        })");
    for (const std::string device : {"t4", "a100", "rtx4090"}) {
        INFO(device);
        std::vector<int> data(64, 1);
        const Report report =
            run(kernel, {{"data", data}}, {.launch = one_warp, .device = device, .advises = false});
        CHECK(report.is_clean());
        CHECK(data.back() == 64);
        const Profile& profile = report.profile.value();
        CHECK(profile.validation == Validation::fitted);
        CHECK(profile.copies.at(0).is_blocking == (device == "t4"));
        CHECK((executed(profile, "copy.async") == 0) == (device == "t4"));
        CHECK((executed(profile, "wave.reduce.add") == 0) == (device == "t4"));
    }
}

TEST_CASE("a work-group's copy runs on every card") {
    const Kernel kernel = import_kernel("copy.cl", {.text = R"(
        kernel void copy(global int* data) {
            local int tile[32];
            event_t done = async_work_group_copy(tile, data, 32, 0);
            wait_group_events(1, &done);
            data[32 + get_local_id(0)] = tile[31 - get_local_id(0)];
        })"});
    for (const std::string device : {"t4", "a100", "rtx4090"}) {
        const Report report =
            run(kernel, {{"data", "iota:64"}}, {.launch = one_warp, .device = device, .advises = false});
        CHECK(report.is_clean());
        CHECK(report.profile.value().copies.at(0).is_blocking == (device == "t4"));
    }
}

TEST_CASE("the DSL's mbarriers need an a100") {
    const Kernel kernel = dsl::record("barrier", "data", [](dsl::Global<int> /*data*/) {
        dsl::Local<dsl::mbarrier_t> filled("filled");
        dsl::mbarrier_init(filled, 1);
    });
    CHECK_THAT(refusal(kernel, "t4"), ContainsSubstring("mbarrier.init needs compute capability 8.0"));
    CHECK(refusal(kernel, "a100").empty());
}

TEST_CASE("a card from before Volta runs stand-ins, and a file that does not compile for it is noted") {
    CHECK(refusal(module_of_uses().kernel("use1"), "fermi").empty());
    const Kernel kernel = cuda_kernel(R"(
        static_assert(__CUDA_ARCH__ >= 800);
        __global__ void modern(int* data) { data[threadIdx.x] = 1; })");
    const Report report = check(kernel, {{"data", "zeros:32"}}, {.launch = one_warp, .device = "fermi"});
    CHECK_THAT(report.notes.at(0),
               ContainsSubstring("compiled for compute capability 9.0, and fermi has 2.0"));
    CHECK_THAT(refusal(kernel, "t4"), ContainsSubstring("does not compile"));
}

TEST_CASE("each card has its own limit on shared memory") {
    const Kernel kernel = cuda_kernel("__global__ void nothing() {}");
    for (const auto& [device, kib] :
         {std::pair("t4", 64), std::pair("a100", 163), std::pair("rtx4090", 99)}) {
        Session session({.device = device});
        const std::uint64_t most = 1024ULL * kib;
        CHECK(session.launch(kernel, Launch::grid({1}, {32}, most)).is_clean());
        CHECK_THROWS_WITH(session.launch(kernel, Launch::grid({1}, {32}, most + 1)),
                          ContainsSubstring("at most " + std::to_string(most) + " bytes"));
    }
}

} // namespace stagesim::generations_test
