#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/import.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

namespace stagesim::module_test {
namespace {

const Launch one_thread = Launch::grid({1}, {1});

const std::string source = R"(
__device__ int counter = 10;
__device__ int* kept;
__constant__ int step[2] = {1, 2};
struct View { int count; int* elements; };

__global__ void advance() { counter += step[1]; }
__global__ void keep(int* target) { kept = target; }
__global__ void publish() { *kept = counter; }
__global__ void fill(View view) { view.elements[threadIdx.x] = view.count; }
__global__ void fill_through(const View* views) { views[1].elements[0] = views[1].count; }
)";

struct View {
    int count;
    std::uint64_t elements;
};

Module imported(const std::string& name = "module.cu") {
    return import_module(name, {.text = source});
}

TEST_CASE("a module lists its kernels, and asks which one is meant") {
    CHECK(imported().kernel_names() ==
          std::vector<std::string>{"advance", "keep", "publish", "fill", "fill_through"});
    CHECK_THROWS_WITH(imported().kernel(), ContainsSubstring("publish"));
}

TEST_CASE("the kernels of a module share its variables, within one session") {
    const Module kernels = imported();
    Session session;
    const Buffer<int> result = session.allocate<int>(1);
    session.launch(kernels.kernel("keep"), one_thread, {{"target", result}});
    session.launch(kernels.kernel("advance"), one_thread, {}, Task::run);
    session.write(session.variable<int>(kernels.kernel("advance"), "step"), std::vector{0, 100});
    session.launch(kernels.kernel("advance"), one_thread, {}, Task::run);
    session.launch(imported("another.cu").kernel("advance"), one_thread);
    session.launch(kernels.kernel("publish"), one_thread, {}, Task::run);
    CHECK_THAT(session.report(), IsClean());
    CHECK(session.read(result).front() == 10 + 2 + 100);

    Session fresh;
    CHECK(fresh.read(fresh.variable<int>(kernels.kernel("advance"), "counter")).front() == 10);
    CHECK_THROWS_WITH(fresh.variable<int>(kernels.kernel("advance"), "count"), ContainsSubstring("counter"));
}

TEST_CASE("a name that fits several variables is refused, with the names that fit one") {
    const Kernel sum = import_kernel("namesakes.cu", {.text = R"(
        __device__ int gain = 1;
        namespace left { __device__ int gain = 10; }
        namespace right::inner { static __device__ int gain = 100, out = 1000; }
        __constant__ const int fixed[2] = {1, 2};
        __global__ void sum(int* out) {
            *out = gain + left::gain + right::inner::gain + right::inner::out * fixed[threadIdx.x];
        })"});
    Session session;
    const Buffer<int> out = session.allocate<int>(1);
    const auto lists_them = ContainsSubstring("::gain, left::gain, right::inner::gain");
    CHECK_THROWS_WITH(session.variable<int>(sum, "gain"), lists_them);
    CHECK_THROWS_WITH(session.launch(sum, one_thread, {{"gain", 2}}), lists_them);
    CHECK_THROWS_WITH(session.launch(sum, one_thread, {{"fixed", "3,4"}}),
                      ContainsSubstring("fixed is const"));
    CHECK(session.read(session.variable<int>(sum, "inner::gain")).front() == 100);
    session.launch(sum, one_thread, {{"out", out}, {"::gain", 2}, {"left::gain", 30}, {"inner::out", 4000}});
    CHECK(session.read(out).front() == 4132);
}

TEST_CASE("a pointer variable takes a buffer, and keeps only one that outlasts the launch") {
    const Kernel publish = imported().kernel("publish");
    Session session;
    const Buffer<int> result = session.allocate<int>(1);
    CHECK_THAT(session.launch(publish, one_thread, {{"kept", result}}), IsClean());
    CHECK_THAT(session.launch(publish, one_thread, {{"kept", "zeros:1"}}), IsClean());
    session.launch(publish, one_thread, {{"counter", 77}});
    CHECK(session.read(result).front() == 77);
}

TEST_CASE("a struct may hold pointers, as a parameter and in a buffer") {
    const Module kernels = imported();
    Session session;
    const Buffer<int> data = session.allocate<int>(4);
    const std::vector<View> whole{{5, data.address()}};
    session.launch(kernels.kernel("fill"), one_thread, {{"view", whole}});
    session.launch(kernels.kernel("fill"), one_thread, {{"view.count", 6}, {"view.elements", data + 1}});
    const Buffer<View> views = session.allocate(std::vector<View>{{}, {7, (data + 2).address()}});
    session.launch(kernels.kernel("fill_through"), one_thread, {{"views", views}});
    CHECK_THAT(session.report(), IsClean());
    CHECK(session.read(data) == std::vector{5, 6, 7, 0});
}

TEST_CASE("a CUDA kernel follows a pointer that a DSL kernel stored") {
    const Module kernels = imported();
    const Kernel point =
        dsl::record("point", "pointer, target",
                    [](dsl::Global<int*> pointer, dsl::Global<int> target) { *pointer = target; });
    Session session;
    const Buffer<int> result = session.allocate<int>(1);
    const Buffer<int*> kept = session.variable<int*>(kernels.kernel("publish"), "kept");
    session.launch(point, one_thread, {{"pointer", kept}, {"target", result}});
    session.launch(kernels.kernel("publish"), one_thread);
    CHECK_THAT(session.report(), IsClean());
    CHECK(session.read(result).front() == 10);
}

TEST_CASE("a pointer into shared or private memory does not outlive its launch") {
    const std::string array = GENERATE("__shared__ int own[4];", "int own[4];");
    const std::string stored = GENERATE("int*", "size_t");
    const Module kernels = import_module("stale.cu", {.text = "using Stored = " + stored + R"(;
        __global__ void k(Stored* slot, int* out, int stores, int follows) {)" +
                                                              array + R"(
            own[0] = 1;
            if (stores) *slot = (Stored)own;
            if (follows) *(int*)*slot = 2;
            *out = own[0];
        })"});
    Session session;
    const Buffer<std::uint64_t> slot = session.allocate<std::uint64_t>(1);
    const Buffer<int> out = session.allocate<int>(1);
    const auto launch = [&](int stores, int follows) {
        return session.launch(kernels.kernel(), one_thread,
                              {{"slot", slot}, {"out", out}, {"stores", stores}, {"follows", follows}},
                              Task::run);
    };
    CHECK_THAT(launch(1, 1), IsClean());
    CHECK(session.read(out).front() == 2);
    const Report stale = launch(0, 1);
    REQUIRE_THAT(stale, HasFinding("out-of-bounds"));
    CHECK_THAT(stale.findings.front().explanation, ContainsSubstring("another block or launch"));
    CHECK(session.read(out).front() == 1);
}

TEST_CASE("an argument may point to a module's variable") {
    const Kernel kernel = import_kernel("alias.cu", {.text = R"(
        __device__ int variable;
        __global__ void k(int* alias, int* out) {
            variable = 1000;
            *alias = 1;
            out[variable] = 7;
        })"});
    Session session;
    const Buffer<int> out = session.allocate<int>(2);
    const Arguments arguments{{"alias", session.variable<int>(kernel, "variable")}, {"out", out}};
    CHECK(session.launch(kernel, one_thread, arguments, Task::profile).findings.empty());
    CHECK_THAT(session.launch(kernel, one_thread, arguments, Task::run), IsClean());
    CHECK(session.read(out) == std::vector{0, 7});
}

TEST_CASE("a buffer is constant only through its constant parameter") {
    const Module kernels = import_module("constant.cl", {.text = R"(
        kernel void through_table(constant int* in, global ulong* table) { ((global int*)*table)[1] = in[0]; }
        kernel void through_itself(constant int* in, global ulong* table) {
            *(global int*)(ulong)in = *(global int*)*table;
        })"});
    Session session;
    const Buffer<int> data = session.allocate(std::vector{5, 0});
    const Arguments arguments{{"in", data}, {"table", session.allocate(std::vector{data.address()})}};
    CHECK_THAT(session.launch(kernels.kernel("through_table"), one_thread, arguments), IsClean());
    CHECK(session.read(data) == std::vector{5, 5});
    CHECK_THAT(session.launch(kernels.kernel("through_itself"), one_thread, arguments),
               HasFinding("constant-write"));
}

TEST_CASE("two builds of one file have variables of their own") {
    const auto built_with = [](const std::string& define) {
        return import_kernel(
            "builds.cu",
            {.defines = {define}, .text = "__device__ int sum; __global__ void add() { sum += STEP; }"});
    };
    Session session;
    for (const char* define : {"STEP=1", "STEP=10", "STEP=1"}) {
        session.launch(built_with(define), one_thread);
    }
    CHECK(session.read(session.variable<int>(built_with("STEP=1"), "sum")).front() == 2);
    CHECK(session.read(session.variable<int>(built_with("STEP=10"), "sum")).front() == 10);
}

} // namespace
} // namespace stagesim::module_test
