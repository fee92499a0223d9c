#include "tests/isa/frontends/clang/kernels.hpp"
#include "tests/support/catch.hpp"

using namespace stagesim;
using namespace stagesim::test;
using isa::Opcode;

TEST_CASE("parameters keep their names, kinds and element types") {
    const Kernel kernel = import_text(R"(
        typedef struct { uchar flag; int cost; short pair[2]; } Entry;
        kernel void all(global const Entry* restrict entry, constant float3* c, local uint* l, ushort n, int2 v, Entry e) {})");
    const std::vector<isa::Parameter>& parameters = kernel.program().parameters;
    using enum isa::Parameter::Kind;
    std::vector<std::tuple<std::string, isa::Parameter::Kind, std::string, unsigned>> found;
    found.reserve(parameters.size());
    for (const isa::Parameter& parameter : parameters) {
        found.emplace_back(parameter.name, parameter.kind, parameter.element.name, parameter.element.bytes);
    }
    CHECK(found == decltype(found){{"entry", buffer, "Entry", 12},
                                   {"c", buffer, "float3", 16},
                                   {"l", local_buffer, "uint", 4},
                                   {"n", scalar, "ushort", 2},
                                   {"v", aggregate, "int2", 8},
                                   {"e", aggregate, "Entry", 12}});
    using enum isa::Type;
    CHECK(parameters[0].element.fields ==
          std::vector<isa::Field>{{i8, true, 0}, {i32, false, 4}, {i16, false, 8}, {i16, false, 10}});
    CHECK(array_named(kernel, "entry").is_read_only);
    CHECK(array_named(kernel, "entry").is_restrict);
    CHECK(array_named(kernel, "c").space == isa::Space::constant);
}

TEST_CASE("arrays keep their names and shapes, and local ones come first") {
    const Kernel kernel = import_text(R"(
        constant short table[2][2] = {{1, 2}, {3, 0}};
        __attribute__((reqd_work_group_size(8, 2, 1))) kernel void arrays(global float* out, int i) {
            float own[5];
            own[i] = table[i][i];
            local float4 tile[3][17];
            tile[i][i].x = own[0];
        })");
    const isa::Array& tile = kernel.program().arrays.front();
    CHECK(tile.name == "tile");
    CHECK(tile.shape == std::vector<std::uint64_t>{3, 17});
    CHECK(tile.element.name == "float4");
    CHECK(kernel.program().locations[tile.location].line == 6);
    CHECK(array_named(kernel, "own").space == isa::Space::private_memory);
    CHECK(array_named(kernel, "table").initial.at(4) == std::byte{3});
    CHECK(kernel.program().required_group_size == Extent{8, 2, 1});
}

TEST_CASE("an instruction knows its line and the calls that led to it") {
    const Kernel kernel = import_text("void inner(void) { barrier(CLK_LOCAL_MEM_FENCE); }\n"
                                      "inline void outer(void) { inner(); }\n"
                                      "kernel void calls(void) {\n"
                                      "    outer();\n"
                                      "}\n");
    std::vector<unsigned> lines;
    for (std::optional place = instructions_with(kernel, Opcode::barrier).at(0).location; place;
         place = kernel.program().locations[*place].caller) {
        lines.push_back(kernel.program().locations[*place].line);
    }
    CHECK(lines == std::vector<unsigned>{1, 2, 4});
}

TEST_CASE("a loop's header carries its unroll hint") {
    const auto [pragma, factor] =
        GENERATE(table<std::string, std::uint32_t>({{"#pragma unroll 4", 4},
                                                    {"#pragma unroll", isa::Block::unroll_fully},
                                                    {"#pragma nounroll", 1},
                                                    {"", isa::Block::unroll_unspecified}}));
    const Kernel kernel = import_text("kernel void loop(global int* out) {\n" + pragma +
                                      "\nfor (int i = 0; i < 8; ++i) out[i] = i; }");
    CHECK(kernel.program().blocks.at(1).unroll == factor);
}

TEST_CASE("a generic pointer gets its space where only one is possible") {
    const Kernel kernel = import_text(R"(
        void put(int* p) { *p = 1; }
        kernel void spaces(global int* g, local int* l, int i) { put(g + i); put(l + i); put(i ? (int*)g : (int*)l); })");
    const auto stores = instructions_with(kernel, Opcode::store);
    CHECK(stores.at(0).attributes.space == isa::Space::global);
    CHECK(stores.at(1).attributes.space == isa::Space::local);
    CHECK(stores.at(2).attributes.space == isa::Space::generic);
}

TEST_CASE("translation adds no moves or casts to a plain loop") {
    const Kernel kernel = import_text(R"(
        kernel void sum(global const float* in, global float* out, int n) {
            float total = 0;
            for (int i = get_global_id(0); i < n; i += 4) total += in[i] * in[i + 1];
            *out = total;
        })");
    CHECK(instructions_with(kernel, Opcode::move).size() == 1);
    CHECK(instructions_with(kernel, Opcode::resize_signed).empty());
    CHECK(instructions_with(kernel, Opcode::resize_unsigned).empty());
    CHECK(instructions_with(kernel, Opcode::fused_multiply_add).size() == 1);
}

TEST_CASE("C++ objects and references leave no private memory behind") {
    const Kernel kernel = import_text(R"(
        template <class T> __device__ const T& smaller(const T& a, const T& b) { return b < a ? b : a; }
        struct Counter { int& total; __device__ void add(int n) { total += n; } };
        __global__ void objects(int* out) {
            int total = 0;
            Counter counter{total};
            auto twice = [&](int n) { counter.add(2 * n); };
            twice(smaller(out[0], 5));
            twice(smaller(total, -1));
            out[0] = total + 9;
        })",
                                      "test.cu");
    CHECK(kernel.program().arrays.size() == 1);
    CHECK(output_of(kernel, 1) == std::vector{7});
}
