#include "tests/isa/frontends/clang/kernels.hpp"
#include "tests/support/catch.hpp"

using namespace stagesim;
using namespace stagesim::test;
using isa::Opcode;

TEST_CASE("faults that an optimiser would delete reach the checker") {
    const auto [body, kind] = GENERATE(table<std::string, std::string>({
        {"int a[4]; a[4] = 7;", "out-of-bounds"},
        {"int unused = out[100];", "out-of-bounds"},
        {"*out = third(pair);", "out-of-bounds"},
        {"float4 v = 0; v[*out + 4] = 1;", "out-of-bounds"},
        {"int a[4] = {0}; *(int*)((char*)a + 2) = 1;", "misaligned-access"},
        {"char bytes[8] = {0}; *out = *(int*)&bytes[*out + 1];", "misaligned-access"},
        {"*out = 64 / (16 - 2 * 8);", "division-by-zero"},
        {"*out = ratio(5, 0);", "division-by-zero"},
        {"ratio(0, *out);", "division-by-zero"},
    }));
    CAPTURE(body);
    const Kernel kernel = import_text("constant int pair[2] = {1, 2};\n"
                                      "int third(constant int* p) { return p[2]; }\n"
                                      "int ratio(int a, int b) { return a / b; }\n"
                                      "kernel void faulty(global int* out) {" +
                                      body + "}");
    CHECK(check_group(kernel, {{"out", "zeros:1"}}).find(kind) != nullptr);
}

TEST_CASE("a variable that one path leaves unwritten is undefined there") {
    const auto undefined_in = [](const std::string& body) {
        return instructions_with(import_text("kernel void maybe(global int* out, int c) {" + body + "}"),
                                 Opcode::undefined)
            .size();
    };
    CHECK(undefined_in("int x; if (c) x = 1; *out = x;") == 1);
    CHECK(undefined_in("int2 v; v.x = 1; *out = v.y;") == 1);
    CHECK(undefined_in("int x; if (c) x = 1; else x = 2; *out = x;") == 0);
    CHECK(undefined_in("int2 v; v.x = 1; *out = v.x;") == 0);
}

TEST_CASE("a vector access touches the components that it names") {
    using Bytes = std::vector<std::pair<std::int64_t, unsigned>>;
    const auto [statement, read, written] = GENERATE(table<std::string, Bytes, Bytes>({
        {"v->y = 1;", {}, {{4, 4}}},
        {"v->zw = (float2)(1);", {}, {{8, 8}}},
        {"v->wx = (float2)(1);", {}, {{0, 4}, {12, 4}}},
        {"v->wzyx = (float4)(1, 2, 3, 4);", {}, {{0, 16}}},
        {"v->z += v[1].lo.y;", {{20, 4}, {8, 4}}, {{8, 4}}},
        {"float4 t = *v; t.x = 1; *v = t;", {{0, 16}}, {{0, 16}}},
        {"global float3* w = (global float3*)v; w[1] = w[0];", {{0, 12}}, {{16, 12}}},
    }));
    CAPTURE(statement);
    const Kernel kernel = import_text("kernel void swizzle(global float4* v) {" + statement + "}");
    const auto bytes_of = [&](Opcode opcode) {
        Bytes bytes;
        for (const isa::Instruction& access : instructions_with(kernel, opcode)) {
            bytes.emplace_back(isa::offset_of(access.operands[0].bits) + access.attributes.offset,
                               isa::access_bytes(access));
        }
        return bytes;
    };
    CHECK(bytes_of(Opcode::load) == read);
    CHECK(bytes_of(Opcode::store) == written);
}

TEST_CASE("a cast pointer needs its vector's alignment, and vload only a scalar's") {
    const auto loads = instructions_with(import_text(R"(
        kernel void aligned(global float* p, global float4* out) { *out = *(global float4*)p + vload4(1, p); })"),
                                         Opcode::load);
    CHECK(loads.at(0).attributes.alignment == 16);
    CHECK(loads.at(1).attributes.alignment == 4);
}

TEST_CASE("copying a struct does not let its padding spoil its fields") {
    CHECK(output_of(import_text(R"(
        typedef struct { char tag; int number; } Padded;
        kernel void copy(global int* out) {
            local Padded both[2];
            both[0].tag = 5;
            both[1] = both[0];
            *out = both[1].tag;
        })"),
                    1) == std::vector{5});
}

TEST_CASE("a copy of an over-aligned struct moves its members alone") {
    const Kernel kernel = import_text(R"(
        struct alignas(16) Point { float x, y, z; };
        struct alignas(16) Named { float x, y, z; char name[4]; };
        __global__ void copy(Point* points, Named* named) { points[0] = points[1]; named[0] = named[1]; })",
                                      "test.cu");
    std::vector<unsigned> widths;
    for (const isa::Instruction& store : instructions_with(kernel, Opcode::store)) {
        widths.push_back(isa::access_bytes(store));
    }
    CHECK(widths == std::vector<unsigned>{12, 12, 4});
}

TEST_CASE("a cast of a declared array's element is one access, aligned as the new type") {
    const std::string statement =
        GENERATE("*reinterpret_cast<float4*>(&tile[i][4]) = *in;", "((float4*)(tile[0] + i))[1] = *in;",
                 "reinterpret_cast<float4&>(tile[i][0]) = *in;", "[&] { (float4&)tile[i][0] = *in; }();",
                 "put<float4>(i, in);");
    CAPTURE(statement);
    const Kernel kernel =
        import_text("__shared__ float tile[8][8];\n"
                    "template <class T> __device__ void put(int i, T* in) { *(T*)tile[i] = *in; }\n"
                    "__global__ void k(float4* in, int i) {" +
                        statement + "}",
                    "test.cu");
    const std::vector<isa::Instruction> stores = instructions_with(kernel, Opcode::store);
    REQUIRE(stores.size() == 1);
    CHECK(isa::access_bytes(stores[0]) == 16);
    CHECK(stores[0].attributes.alignment == 16);
}
