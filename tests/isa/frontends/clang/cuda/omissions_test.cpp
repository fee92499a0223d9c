// Errors in code that a kernel does not use, and in code that it does.

#include "tests/isa/frontends/clang/kernels.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::test {
namespace {

Kernel kernel_of(const std::string& text, const std::string& name = "k") {
    return import_kernel("file.cu", {.kernel = name, .text = text});
}

TEST_CASE("A kernel runs although the rest of its file does not compile") {
    const Module module = import_module("file.cu", {.text = R"(
        #include "helper_cuda.h"
        #include <vendor/library.h>
        #ifndef SEVEN
        #define SEVEN 7
        #endif
        using namespace vendor;
        static vendor::Handle out;
        namespace wrappers { extern "C" {
        struct Holder { vendor::Tensor tensor; };
        __device__ int size_of(Holder holder) { return sizeof holder; }
        } }
        struct Sum {
            int total;
            Sum() : total{vendor::zero} {}
            __device__ Sum(int start) : total{start} {}
            void print() { vendor::print(total); }
        };
        template <int N> __global__ void sized(int* out) { static_assert(N > 0); *out = N; }
        void launch_well() { sized<3><<<1, 1>>>(nullptr); }
        void launch_badly() { sized<0><<<1, 1>>>(nullptr); }
        __global__ void broken(int* out) { *out = wrappers::size_of({}); }
        REGISTER(name, module) { module.add(&broken); }
        __global__ void k(int* out) { *out = Sum(SEVEN).total; })"});
    CHECK(output_of(module.kernel("k"), 1) == std::vector{7});
    CHECK(output_of(module.kernel("sized<3>"), 1) == std::vector{3});
    CHECK_THROWS_WITH(module.kernel("sized"), ContainsSubstring("static assertion failed"));
    CHECK_THROWS_WITH(module.kernel("broken"), ContainsSubstring("'vendor/library.h' file not found") &&
                                                   ContainsSubstring("file.cu:10:"));
}

TEST_CASE("An error that could change what the kernel does refuses it, with the error's line") {
    const auto [line, statement] = GENERATE(table<std::string, std::string>({
        {"__device__ int f() { return unknown; }", "*out = f();"},
        {"constexpr int f() { return unknown; }", "*out = f();"},
        {"__device__ int f(float) { return 1; } __device__ int f(Unknown) { return 2; }", "*out = f(0);"},
        {"template <class> struct S { enum { n }; }; template <> struct S<int> { enum { n = unknown }; };",
         "*out = S<int>::n;"},
        {"const int n = 1; namespace s { const int n = unknown; __device__ int f() { return n; } }",
         "*out = s::f();"},
        {"struct V { __device__ operator int(); }; __device__ int operator+(V, Unknown);", "*out = V() + 1;"},
        {"struct S { Unknown first; int second; };", "*out = sizeof(S);"},
        {"__device__ void wait_ack() { unknown; }", "wait_ack();"},
        {"static_assert(sizeof(int) == 2);", ""},
        {"#error wrong settings", ""},
        {"void host() { if (true) {", ""},
        {"#include \"settings.h\"\n#ifndef SIZE\n#define SIZE 8\n#endif", "*out = SIZE;"},
        {"#include <settings.h>", "\n#if defined(__CUDACC__) && SAFE\n__syncthreads();\n#endif\n"},
    }));
    CAPTURE(line);
    CHECK_THROWS_WITH(kernel_of("\n" + line + "\n__global__ void k(int* out) { " + statement + " }"),
                      ContainsSubstring("file.cu:2:"));
}

TEST_CASE(
    "A missing header of the project matters only to the macros that are tested outside host functions") {
    CHECK_NOTHROW(kernel_of(R"(
        #include "timer.h"
        #ifndef GUARD
        #define GUARD
        __global__ void k() {}
        #endif
        void host() {
        #ifdef VERBOSE
        #endif
        })"));
}

TEST_CASE("A kernel with errors still counts among the file's kernels") {
    const std::string broken = "__global__ void broken() { unknown; }\n";
    CHECK_THROWS_WITH(kernel_of(broken, ""), ContainsSubstring("undeclared identifier 'unknown'"));
    CHECK_THROWS_WITH(kernel_of(broken + "__global__ void k() {}", ""), ContainsSubstring("several"));
}

TEST_CASE("An instance that only broken host code launches can be named") {
    const std::string text = "#include <torch/extension.h>\n"
                             "template <class T> __global__ void k(int* out) { *out = sizeof(T); }\n"
                             "void host() { k<half><<<1, 1>>>(torch::pointer()); }";
    CHECK(output_of(kernel_of(text, "k<half>"), 1) == std::vector{2});
    CHECK_THROWS_WITH(kernel_of(text, ""),
                      ContainsSubstring("for a template") && ContainsSubstring("file.cu:3:"));
}

TEST_CASE("The comma between two operands of `asm` may be missing") {
    const Kernel kernel = kernel_of(
        R"(__global__ void k(int* out) { asm("sub.s32 %0, %1, %2;" : "=r"(*out) : "r"(9) "r"(4)); })");
    CHECK(output_of(kernel, 1) == std::vector{5});
}

TEST_CASE("Spaced chevrons are a launch, except in a string or after `operator`") {
    const std::string text = R"(
        struct Log {};
        template <class T> __device__ int operator<<(Log, T) { return 5; }
        template <class T> struct Box { static constexpr int size = 1; };
        template <class T> __global__ void k(int* out) { out[0] = "<< <"[2]; out[1] = operator<< <T>(Log(), 0); }
        #define LAUNCH(T) k<T> < < < Box<Box<Box<T> > >::size, 1 >> > (nullptr)
        void host() { LAUNCH(int); })";
    CHECK(output_of(kernel_of(text), 2) == std::vector<int>{' ', 5});
}

} // namespace
} // namespace stagesim::test
