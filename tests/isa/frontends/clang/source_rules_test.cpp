#include "tests/isa/frontends/clang/kernels.hpp"
#include "tests/support/catch.hpp"

#include <set>

// Each row is the body of a kernel, and the one kind of finding that it has, if any. `n` is 8.
namespace stagesim::source_rules_test {
namespace {

using Row = std::tuple<std::string, std::string>;

const std::string outside = "out-of-bounds";
const std::string unwritten = "uninitialized-read";
const std::string misaligned = "misaligned-access";
const std::string lucky = "lucky-alignment";
const std::string clean;

const std::string opencl_head = R"(
typedef struct { int keys[8]; int values[8]; } Pair;
typedef struct { int count; int items[1]; } List;
typedef union { int few[4]; int many[16]; } Either;
constant int table[4][8] = {{1}};
int* escape(int x) { int a[4] = {x, x, x, x}; return a; }
int first_only(int pass) { int a[2]; if (pass == 0) a[pass] = 1; return a[pass / 2]; }
kernel void k(global int* out, int n) {
    local int tile[4][8], cube[2][4][8];
    local Pair pair;
)";

const std::string cuda_head = R"(
#include <cuda_pipeline.h>
#include <stddef.h>
struct Pair { int keys[8]; int values[8]; };
struct Wrapped { int cells[8]; __device__ int& operator[](int i) { return cells[i]; } };
struct Guard { int* out; int x[2]; __device__ ~Guard() { *out = x[*out & 1]; } };
#pragma pack(push, 4)
struct Tight { int tag; float4 vector; };
#pragma pack(pop)
struct alignas(16) Quad { int a, b, c, d; };
template <int N> struct alignas(4 * N) Pack { int cells[N]; };
struct Node { int tag; int items[3]; };
__device__ int* renew(int x, int* old, int* out) { int a[2] = {x, x}; if (old) *out = old[1]; return a; }
__device__ Pair kept;
__constant__ int table[4][8];
extern __shared__ char raw[];
__device__ void put(int* to, int i) { to[i] = 1; }
template <int N> __device__ void put_kept(int i) { put(kept.keys, i + N); }
__device__ int* escape(int x) { int a[4] = {x, x, x, x}; return a; }
__device__ int& escape_scalar(int x) { int y = x; return y; }
__device__ Pair made(int i) { { Pair p{}; p.keys[i] = 1; return p; } }
__global__ void k(int* out, int n) {
)";

Report checked(const std::string& head, const std::string& body, const std::string& path) {
    constexpr unsigned dynamic_bytes = 256;
    return check(test::import_text(head + body + "}", path), {{"out", "zeros:64"}, {"n", 8}},
                 {.launch = Launch::grid({1}, {1}, dynamic_bytes), .threads = 1, .advises = false});
}

void expect(const Report& report, const std::string& kind) {
    std::set<std::string> kinds;
    for (const Finding& finding : report.findings) {
        kinds.insert(finding.kind);
    }
    INFO(to_text(report));
    CHECK(kinds == (kind.empty() ? std::set<std::string>() : std::set{kind}));
}

TEST_CASE("OpenCL C is held to the bounds, lifetimes and alignments of its source") {
    const std::vector<Row> rows{
        {"tile[1][n] = 1;", outside},
        {"tile[1][8] = 1;", outside},
        {"tile[n - 8][n] = 1;", outside},
        {"*out = tile[2][n - 9];", outside},
        {"cube[1][n - 9][0] = 1;", outside},
        {"cube[n - 8][0][4 * n] = 1;", outside},
        {"atomic_inc(&tile[1][n]);", outside},
        {"*out = table[1][n];", outside},
        {"int a[2][2] = {0}; *out = a[1][-1];", outside},
        {"((global int(*)[8])out)[1][n] = 1;", outside},
        {"local float4 v[2][2]; v[1][n - 9].y = 1;", outside},
        {"tile[0][3 * n] = 1; cube[0][0][7 * n] = 1; cube[1][0][3 * n] = 1;", clean},
        {"local int* p = &tile[1][2]; p[n] = 1; p[-n] = 1; p = tile[1]; p[n] = 1;", clean},
        {"local int* end = &tile[1][n]; end[-1] = 1;", clean},
        {"vstore4((int4)(1), 0, &tile[1][n - 2]);", clean},
        {"event_t e = async_work_group_copy(tile[1], out, 16, 0); wait_group_events(1, &e);", clean},

        {"pair.keys[n] = 1;", outside},
        {"pair.values[n - 9] = 1;", outside},
        {"local int* p = pair.keys; p[n] = 1;", outside},
        {"vstore4((int4)(1), 2, pair.keys);", outside},
        {"event_t e = async_work_group_copy(pair.keys, out, 9, 0); wait_group_events(1, &e);", outside},
        {"((global Pair*)out)[1].values[n] = 1;", outside},
        {"Pair own = {0}; own.keys[8] = 1; *out = own.values[0];", outside},
        {"local Either e; e.few[n] = 1;", outside},
        {"local Either e; e.few[n] = 1; *out = e.many[n];", outside},
        {"Pair own; own.keys[n] = 1; *out = own.values[n - 8];", outside},
        {"event_t e = async_work_group_copy(pair.keys, out, 9, 0); wait_group_events(1, &e);"
         "*out = pair.keys[0];",
         outside},
        {"((local int*)&pair)[n] = 1; pair.keys[n - 1] = 1;", clean},
        {"((global List*)out)->items[n] = 1;", clean},

        {"*out = escape(n)[1];", outside},
        {"int* p; { int a[2] = {1, 2}; p = a; } *out = p[n - 8];", outside},
        {"int* p; if (n) { int x = 1; p = &x; } else return; *out = *p;", outside},
        {"int* p = 0; for (int i = 0; i < 2; ++i) { int a[2] = {i, i}; if (i) *out = p[1]; p = a; }",
         outside},
        {"int* p = 0; while (n--) { int x = n; if (n == 3) *out = *p; if (n == 6) p = &x; }", outside},
        {"int* p = 0; do { int a[2] = {n, n}; if (n < 8) *out = *p; p = a + 1; } while (--n);", outside},
        {"int* p = 0; for (int i = 0; i < 2; ++i) { int a[2] = {i, i}; if (n) p = a; *out = p[i]; }", clean},
        {"for (int i = 0; i < 2; ++i) { int a[8]; for (int* p = a; p < a + n; ++p) *p = i; *out = a[i]; }",
         clean},
        {"for (int a[2] = {1, 2}, *p = a; p < a + 2; ++p) *out = *p;", clean},
        {"int* p = 0; again:; int a[2] = {n, n}; if (p) *out = p[1]; p = a; if (--n) goto again;", clean},
        {"int a[2]; int* p; { p = a; } { p[n - 8] = 1; } *out = a[0];", clean},

        {"for (int i = 0; i < 2; ++i) { int x; if (i == 0) x = 1; out[i] = x; }", unwritten},
        {"for (int i = 0; i < 2; ++i) { int2 v; if (i == 0) v.y = 1; out[i] = v.y; }", unwritten},
        {"for (int i = 0; i < 2; ++i) { Pair p; if (i == 0) p.keys[1] = 1; out[i] = p.keys[1]; }", unwritten},
        {"for (int i = 0; i < 2; ++i) out[i] = first_only(i);", unwritten},
        {"int x; for (int i = 0; i < 2; ++i) { if (i == 0) x = 1; out[i] = x; }", clean},
        {"for (int i = 0; i < 2; ++i) { int a[2]; a[i] = i; out[i] = a[i]; }", clean},

        {"((global int4*)(out + 1))->z = 1;", misaligned},
        {"*out = ((global int4*)(out + 2))[n].zw.x;", misaligned},
        {"*out = (*(global int4*)(out + 1))[n - 7];", misaligned},
        {"((global int4*)(out + 4))[n].y = vload4(0, out + 1).y;", clean},
        {"*(local int4*)tile[1] = 1;", lucky},
    };
    for (const auto& [body, kind] : rows) {
        CAPTURE(body);
        expect(checked(opencl_head, body, "test.cl"), kind);
    }
}

TEST_CASE("CUDA is held to the bounds, lifetimes and alignments of its source") {
    const std::string three = "__shared__ int three[3]; three[n - 8] = 1;";
    const std::vector<Row> rows{
        {"__shared__ int t[4][8]; atomicAdd(&t[1][n], 1);", outside},
        {"__shared__ Pair t[2][2]; t[1][n - 9] = Pair{};", outside},
        {"__shared__ Wrapped t[2]; t[0][n] = 1;", outside},
        {"__shared__ int t[4][8]; __pipeline_memcpy_async(&t[1][n], out, 4);", outside},
        {"*out = table[1][n];", outside},
        {"*out = n < 0 ? out[1] : n > 4 ? table[1][n] : table[2][n - 8];", outside},
        {"*out = n > 8 ? table[1][n] : out[n]; *out = (n > 0 ? table[n - 7] : out)[n];", clean},
        {"__shared__ Pair p; put(p.keys, n);", outside},
        {"__shared__ Pair p; for (int* q = p.keys; q <= p.keys + n; ++q) *q = 1;", outside},
        {"put_kept<-1>(n); put_kept<0>(n);", outside},
        {"reinterpret_cast<Pair*>(raw)->keys[n] = 1;", outside},
        {"Pair& p = *reinterpret_cast<Pair*>(raw); p.keys[n] = 1;", outside},
        {"__shared__ Wrapped t[2]; put(t[0].cells, n); put_kept<-1>(n); put_kept<-2>(n);", clean},
        {"__shared__ int t[4][8]; int(*rows)[8] = t + 1; rows[0][n] = 1; memset(t[1], 0, 64);", clean},

        {"int* v = ((Node*)out)[n].items; ((Node*)((char*)v - offsetof(Node, items)))->tag = 1;", clean},
        {"int* v = ((Node*)out)[n].items; *(Node*)out = *(Node*)((char*)v - sizeof(int));", clean},
        {"int* v = ((Pair*)out)[n - 7].keys; ((Pair*)v)->values[0] = 1;", clean},
        {"int* v = ((Node*)out)[n].items; ((Node*)((char*)v - sizeof(int)))->items[n - 5] = 1;", outside},
        {"int* v = ((Node*)out)[n].items; v[-1] = 1;", outside},

        {"int* p = nullptr; for (int i = 0; i < 2; ++i) p = renew(i, p, out);", outside},
        {"*out = escape_scalar(n);", outside},
        {"put(escape(n), 0);", outside},
        {"{ Guard g{out, {1, 2}}; } *out = made(n - 1).keys[n - 1];", clean},
        {"int a[2]; auto set = [&](int i) { a[i] = i; }; set(n - 8); *out = a[0];", clean},

        {"((float4*)(out + 1))->y = 1;", misaligned},
        {"*out = ((Quad*)(out + 1))[n].b;", misaligned},
        {"((Pack<4>*)(out + 2))->cells[n - 7] = 1;", misaligned},
        {"((Pack<2>*)(out + 2))->cells[n - 7] = ((Quad*)(out + 4))[n].b;", clean},
        {"((Tight*)out)->vector.y = 1; ((float4*)out)[n].w = 1;", clean},
        {"__shared__ int a[3], t[8]; t[0] = 1; a[0] = 1; *(int4*)t = {};", misaligned},
        {three + "__shared__ int t[8]; __pipeline_memcpy_async(t, out, 16);", misaligned},
        {three + "__shared__ int t[8]; t[n - 9] = 1;", outside},
        {three + "__shared__ int t[8]; *(int4*)(t + 1) = {};", lucky},
        {three + "__shared__ int t[8]; *(int4*)(((size_t)t + 15) & ~15UL) = {};", clean},
        {three + "__shared__ char t[64]; *(int4*)(t + (16 - (size_t)t % 16) % 16) = {};", clean},
        {three + "__shared__ int t[8]; *(int4*)((char*)t + (-__cvta_generic_to_shared(t) & 15)) = {};",
         clean},
        {"*(int4*)(((size_t)(raw + 5) + 127) / 128 * 128) = {};", clean},
        {"__shared__ int t[8]; if ((size_t)t % 4 == 0) *(int4*)t = {};", lucky},
        {three + "__shared__ __align__(16) int t[8]; *(int4*)t = {}; *(int4*)raw = {};", clean},
        {three + "__shared__ int t[8]; unsigned at = __cvta_generic_to_shared(t);"
                 "asm(\"st.shared.u32 [%0+28], 5;\" :: \"r\"(at)); *out = t[7];",
         clean},
        {"*out = ((int4*)table)->x;", lucky},
        {"int own[4]; *(int4*)own = *(int4*)out; *out = own[n - 8];", clean},
        {"int* none = nullptr; __shared__ int t[8]; t[0] = 1; none[n << 19] = 2;", outside},
    };
    for (const auto& [body, kind] : rows) {
        CAPTURE(body);
        expect(checked(cuda_head, body, "test.cu"), kind);
    }
}

TEST_CASE("a finding names the index, the part and the remedy") {
    const auto text_of = [](const std::string& body) {
        const Finding finding = checked(cuda_head, body, "test.cu").findings.at(0);
        return finding.message + ". " + finding.explanation;
    };
    CHECK_THAT(text_of("kept.values[n - 9] = 1;"),
               ContainsSubstring("thread 0 of block 0 writes index -1 of a member array in kept, but that "
                                 "member array has 8 elements"));
    CHECK_THAT(text_of("__shared__ int a[3], t[8]; a[0] = 1; *(int4*)t = {};"),
               ContainsSubstring("t[0] at byte 0, but t itself starts 12 bytes past a multiple of 16") &&
                   ContainsSubstring("shared memory") && ContainsSubstring("alignas(16)"));
    CHECK_THAT(text_of("__shared__ int t[8]; *out = t[n - 1];"), ContainsSubstring("Shared and private"));
}

TEST_CASE("the macros of sm_90a are defined") {
    CHECK(test::output_of(test::import_text(R"(
        __global__ void k(int* out) {
        #if __CUDA_ARCH_HAS_FEATURE__(SM90_ALL) && __CUDA_ARCH_SPECIFIC__ == 900 && __CUDA_ARCH_LIST__ == 900
            *out = __CUDA_ARCH__;
        #endif
        })",
                                            "test.cu"),
                          1) == std::vector{900});
}

} // namespace
} // namespace stagesim::source_rules_test
