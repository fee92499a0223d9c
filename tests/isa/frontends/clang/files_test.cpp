#include "tests/isa/frontends/clang/kernels.hpp"
#include "tests/support/catch.hpp"

#include <fmt/format.h>

using namespace stagesim;
using namespace stagesim::test;
TEST_CASE("what cannot be imported is refused by name and line") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"kernel void k(void) {\n missing = 1; }", "undeclared identifier 'missing'"},
        {"int f(int n) {\n return n ? f(n - 1) : 0; } kernel void k(global int* p) { *p = f(*p); }",
         "recursion"},
        {"int elsewhere(int); kernel void k(void) {\n elsewhere(1); }", "elsewhere"},
        {"extern constant int outside; kernel void k(global int* p) {\n *p = outside; }", "outside"},
        {"\nkernel void k(read_only pipe int numbers) {}", "pipes"},
        {"kernel void k(void) {\n __asm__(\"nop\"); }", "assembly"},
        {"kernel void k(global atomic_int* p, int o) {\n atomic_load_explicit(p, (memory_order)o); }",
         "memory order"},
        {"kernel void k(void) {\n printf(\"%d %d\", 1); }", "fewer arguments"},
    }));
    CHECK_THROWS_WITH(import_text(text), ContainsSubstring("test.cl:2:") && ContainsSubstring(cause));
}

TEST_CASE("a pointer to a function is followed if it is constant, and refused otherwise") {
    const std::string functions = "__device__ int one() { return 1; } __device__ int two() { return 2; }\n"
                                  "__device__ int call(int (*function)()) { return function(); }\n";
    CHECK(output_of(import_text(functions + "__global__ void k(int* out) { *out = call(two); }", "test.cu"),
                    1) == std::vector{2});
    CHECK_THROWS_WITH(
        import_text(functions + "__global__ void k(int* out) { *out = call(*out ? one : two); }", "test.cu"),
        ContainsSubstring("test.cu:") && ContainsSubstring("pointers to functions"));
}

TEST_CASE("a kernel is chosen by its name") {
    const std::string text = "kernel void first(void) {} kernel void second(void) {} void helper(void) {}";
    CHECK(import_kernel("two.cl", {.kernel = "second", .text = text}).name() == "second");
    CHECK_THROWS_WITH(import_text(text), ContainsSubstring("several") && ContainsSubstring("first") &&
                                             ContainsSubstring("second"));
    CHECK_THROWS_WITH(import_kernel("two.cl", {.kernel = "helper", .text = text}),
                      ContainsSubstring("no kernel named helper") && ContainsSubstring("first"));
    CHECK_THROWS_WITH(import_text(""), ContainsSubstring("has no kernel"));
}

TEST_CASE("a path that is no source file is refused") {
    CHECK_THROWS_WITH(import_kernel("absent.cl"), ContainsSubstring("cannot read absent.cl"));
    CHECK_THROWS_WITH(import_kernel("README.md"), ContainsSubstring(".cl") && ContainsSubstring(".cu"));
}

TEST_CASE("a kernel that inlining would blow up is refused at once") {
    std::string text = "void f0(void) { barrier(0); }\n";
    for (int level = 1; level <= 80; ++level) {
        text += fmt::format("void f{0}(void) {{ f{1}(); f{1}(); }}\n", level, level - 1);
    }
    CHECK_THROWS_WITH(import_text(text + "kernel void k(void) { f80(); }"),
                      ContainsSubstring("Limits::program_instructions"));
    CHECK_THROWS_WITH(
        import_kernel("small.cl", {.text = text + "kernel void k(void) { f3(); }", .max_program_size = 8}),
        ContainsSubstring("Limits::program_instructions"));
}

TEST_CASE("a very long expression does not overflow the stack") {
    std::string sum = "n";
    for (int term = 1; term < 20'000; ++term) {
        sum += "+n";
    }
    CHECK(output_of(import_text("kernel void k(global int* out) { int n = 1; *out = " + sum + "; }"), 1) ==
          std::vector{20'000});
}

TEST_CASE("the way a file was saved changes nothing") {
    const Kernel clean = import_text("// tile\nkernel void k(global int* out) {\n*out = 1;\n}\n");
    const Kernel saved = import_text(
        "\xEF\xBB\xBF// tuil\xE9\r\nkernel void k(global int* out) {\r\n*out = 1;\r\n}", "-a b.cl");
    CHECK(saved.listing() == clean.listing());
    CHECK(isa::source_line(saved.program(), {.line = 1}) == "// tuil\uFFFD");
    CHECK(saved.program().files.size() == 1);
}

TEST_CASE("defines and included files reach the compiler, and reports can quote both files") {
    const Kernel kernel = import_kernel(
        "test.cl", {.defines = {"FACTOR=3"},
                    .include_directories = {"tests/isa/frontends/clang/include"},
                    .text = "#include <scale.h>\nkernel void k(global int* out) { scale(out); }"});
    const isa::Program& program = kernel.program();
    const isa::Location& store =
        program.locations[instructions_with(kernel, isa::Opcode::store).at(0).location];
    CHECK(program.files[store.file].path == "tests/isa/frontends/clang/include/scale.h");
    CHECK_THAT(std::string(isa::source_line(program, store)), ContainsSubstring("FACTOR"));
    CHECK(output_of(kernel, 1) == std::vector{21});
}

TEST_CASE("a kernel that only OpenCL C 1.2 allows still compiles") {
    const std::string text = "void set(int* p) { private int* own = p; *own = 4; }\n"
                             "kernel void k(global int* out) { int pipe; set(&pipe); *out = pipe; }";
    CHECK(output_of(import_text(text), 1) == std::vector{4});
    CHECK_THROWS_AS(import_kernel("new.cl", {.standard = "CL3.0", .text = text}), Error);
}
