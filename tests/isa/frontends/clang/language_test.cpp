#include "tests/isa/frontends/clang/kernels.hpp"
#include "tests/support/catch.hpp"

#include <fmt/format.h>

using namespace stagesim;
using namespace stagesim::test;

namespace {

/// Runs statements of OpenCL C, each of which ends in a condition that must hold. `one` is not a constant.
void check_conditions(const std::vector<std::string>& conditions, const std::string& declarations = {}) {
    std::string text = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + declarations +
                       "\nkernel void conditions(global int* out) {\n int one = get_global_size(0);\n";
    for (std::size_t index = 0; index < conditions.size(); ++index) {
        text += fmt::format("out[{}] = ({{ {}; }});\n", index, conditions[index]);
    }
    const std::vector<int> results = output_of(import_text(text + "}"), conditions.size());
    for (std::size_t index = 0; index < conditions.size(); ++index) {
        CAPTURE(conditions[index]);
        CHECK(results[index] == 1);
    }
}

} // namespace

TEST_CASE("integer built-ins are right at the ends of their ranges") {
    check_conditions({
        "abs(INT_MIN * one) == 0x80000000u",
        "abs_diff((char)(-128 * one), (char)127) == 255",
        "add_sat(INT_MAX, one) == INT_MAX && add_sat(INT_MIN, -one) == INT_MIN && add_sat(-5, one) == -4",
        "add_sat(UINT_MAX, (uint)one) == UINT_MAX && sub_sat(0u, (uint)one) == 0",
        "sub_sat(0, INT_MIN * one) == INT_MAX && sub_sat(INT_MIN, one) == INT_MIN",
        "hadd(INT_MAX, INT_MAX - one) == INT_MAX - 1 && rhadd(-one, -2) == -1",
        "mad_sat(LONG_MAX, 2L * one, LONG_MIN) == LONG_MAX - 1",
        "mad_sat(LONG_MIN, 2L * one, 0L) == LONG_MIN",
        "mad_sat(ULONG_MAX, (ulong)one, 1UL) == ULONG_MAX",
        "mul_hi(-one, 1) == -1 && mul_hi(UINT_MAX, 2u * one) == 1",
        "rotate((uchar)0x81, (uchar)one) == 3 && clz((short)one) == 15 && ctz(8 * one) == 3",
        "upsample((char)-one, (uchar)0x80) == -128",
        "min(-one, 1) == -1 && min((uint)-one, 1u) == 1 && clamp(7 * one, 1, 5) == 5",
        "(one << 33 * one) == 2",
    });
}

TEST_CASE("conversions round and saturate as their names say") {
    check_conditions({
        "convert_int(-1.5f * one) == -1 && convert_int_rte(2.5f * one) == 2",
        "convert_int_rtp(1.1f * one) == 2 && convert_int_rtn(-1.1f * one) == -2",
        "convert_uchar_sat(300.f * one) == 255 && convert_int_sat(NAN * one) == 0",
        "convert_uchar_sat(-one) == 0 && convert_char_sat(-300 * one) == -128",
        "convert_int_sat(UINT_MAX * one) == INT_MAX && convert_ulong_sat(-one) == 0",
        "convert_float_rtz(16777219 * one) == 16777218.f && convert_float_rtp(16777217 * one) == 16777218.f",
        "ushort h; vstore_half_rtp(1.0001f * one, 0, (half*)&h); h == 0x3C01 && vload_half(0, (half*)&h) > 1",
        "half h = one; h / 4 + h == 1.25h",
        "as_int((uchar4)(one, 2, 3, 4)) == 0x04030201 && as_ushort4(0x0001000200030004L * one).y == 3",
    });
}

TEST_CASE("mathematical built-ins handle their special cases") {
    check_conditions({
        "sinpi(1e9f * one) == 0 && cospi(3.f * one) == -1 && tanpi(0.5f * one) == INFINITY",
        "float whole; fract(-1e-30f * one, &whole) < 1 && whole == -1",
        "float whole; modf(-2.5f * one, &whole) == -0.5f && whole == -2",
        "int e; frexp(24.f * one, &e) == 0.75f && e == 5",
        "int q; remquo(-7.f * one, 2.f, &q) == 1 && q == -4",
        "int sign; lgamma_r(-0.5f * one, &sign); sign == -1",
        "float2 c; sincos((float2)(one - 1), &c).y == 0 && c.y == 1",
        "nextafter(0.f, -1.f * one) == -0x1p-149f && nextafter(1.f * one, 2.f) == 1 + FLT_EPSILON",
        "rootn(-8.f * one, 3) == -2 && isnan(rootn(-8.f * one, 2)) && pown(-2.f * one, 3) == -8",
        "isnan(powr(-2.f * one, 2.f)) && powr(2.f * one, 3.f) == 8",
        "ilogb(0.f * one) == FP_ILOGB0 && ilogb(NAN * one) == FP_ILOGBNAN && ldexp(3.f, one) == 6",
        "maxmag(-3.f * one, 2.f) == -3 && fdim(1.f * one, 2.f) == 0 && sign(-0.1f * one) == -1",
        "native_recip(4.f * one) == 0.25f && half_exp2(3.f * one) == 8 && sqrt(2.0 * one) == M_SQRT2",
        "isnormal(FLT_MIN * one) && !isnormal(FLT_MIN / 2 * one) && isnan(nan((uint)one))",
    });
}

TEST_CASE("vector built-ins follow the rules for vectors") {
    check_conditions({
        "isless((float2)(one, 3), (float2)(2)).x == -1 && isless(1.f * one, 2.f) == 1",
        "select(1, 2, one) == 2 && select((int2)(1), (int2)(2), (int2)(one, -one)).x == 1",
        "any((int2)(one, -one)) && !all((int2)(one, -one))",
        "all(shuffle2((int2)(5, 6), (int2)(7, 8), (uint2)(3, 4) * one) == (int2)(8, 5))",
        "all(cross((float3)(one, 0, 0), (float3)(0, 1, 0)) == (float3)(0, 0, 1))",
        "length((float2)(3 * one, 4)) == 5 && distance((float2)(one), (float2)(1, 3)) == 2",
        "normalize((float2)(one - 1)).x == 0 && dot((float4)(one), (float4)(1, 2, 3, 4)) == 10",
        "int a[7] = {0}; vstore3((int3)(1, 2, 3), one, a); a[5] == 3 && a[6] == 0",
        "int a[6] = {0, 0, 0, 1, 2, 3}; vload2(2 * one, a).x == 2",
    });
}

TEST_CASE("lengths and directions neither overflow nor underflow") {
    check_conditions(
        {
            "NEAR(length((float2)(3e19f * one, 4e19f)), 5e19f)",
            "NEAR(length((float2)(3e-30f * one, 4e-30f)), 5e-30f)",
            "NEAR(length((float4)(1.5e38f * one)), 3e38f)",
            "length((float2)(0x3p-149f * one, 0x4p-149f)) == 0x5p-149f",
            "NEAR(length((double3)(1e300 * one, 2e300, 2e300)), 3e300)",
            "length((double2)(0x3p-1074 * one, 0x4p-1074)) == 0x5p-1074",
            "length((half2)((half)(300 * one), (half)400)) == 500",
            "NEAR(distance((float2)(3e30f * one, 0), (float2)(0, 4e30f)), 5e30f)",
            "NEAR(normalize((float2)(3e30f * one, -4e30f)).y, -0.8f)",
            "NEAR(normalize((float2)(3e-30f * one, 4e-30f)).x, 0.6f)",
            "NEAR(normalize((double2)(3e-200 * one, 4e-200)).x, 0.6)",
            "NEAR(normalize(-1e-40f * one), -1.f)",
            "all(normalize((float3)(-INFINITY * one, 5, 0)) == (float3)(-1, 0, 0))",
            "all(isnan(normalize((float2)(NAN * one, 1))))",
            "length((float2)(INFINITY * one, 1)) == INFINITY && length((float2)(one - 1)) == 0",
        },
        "#define NEAR(value, expected) (fabs((value) / (expected) - 1) < 1e-6f)");
}

TEST_CASE("structs, unions, constants and pointers behave as in C") {
    check_conditions(
        {
            "Pair p = {one, 2}; swapped(p).first == 2 && p.first == 1",
            "union { float f; uchar bytes[4]; } u = {one}, v; v = u; v.bytes[3] == 0x3F",
            "Large a = {0}, b; a.values[99 * one] = 4; b = a; b.values[99] == 4 && b.values[98] == 0",
            "*addresses[one] == 20",
            "int a[3] = {4, 5, 6}; int* p = a + one; p[1] == 6 && p - a == 1",
            "to_global((int*)out) == out && to_local((int*)out) == NULL",
            "int n = 0; switch (one) { case 1: n++; case 2: n += 2; break; default: n = 7; } n == 3",
            "get_local_size(3 * one) == 1 && get_global_id(one) == 0 && get_work_dim() == 1",
        },
        R"(typedef struct { int first, second; } Pair;
           typedef struct { int values[100]; } Large;
           constant int numbers[] = {10, 20};
           constant int* constant addresses[] = {&numbers[0], &numbers[1]};
           Pair swapped(Pair p) { int t = p.first; p.first = p.second; p.second = t; return p; })");
}

TEST_CASE("atomics of both generations update memory") {
    CHECK(output_of(import_text(R"(
        kernel void atomics(global int* out) {
            int id = get_local_id(0);
            atomic_add(out, id);
            atomic_min(out + 1, -id);
            atomic_max((global uint*)out + 2, (uint)-id);
            atomic_cmpxchg(out + 3, 0, 9);
            global atomic_int* counter = (global atomic_int*)out + 4;
            int seen = atomic_load_explicit(counter, memory_order_relaxed);
            while (!atomic_compare_exchange_strong(counter, &seen, seen + 2)) {}
        })"),
                    5, 8) == std::vector{28, -7, -1, 9, 16});
}

TEST_CASE("work-group and sub-group functions combine their members") {
    const std::vector<int> out = output_of(import_text(R"(
        kernel void collective(global int* out) {
            int id = get_local_id(0);
            int results[] = {work_group_reduce_add(id), work_group_scan_exclusive_max(id), work_group_broadcast(id, 3),
                             work_group_all(id), work_group_any(id), sub_group_reduce_min(id),
                             sub_group_broadcast(id, 1), get_sub_group_size(), get_num_sub_groups()};
            if (id == 39) for (int i = 0; i < 9; ++i) out[i] = results[i];
        })"),
                                           9, 40);
    CHECK(out == std::vector{780, 38, 3, 0, 1, 32, 33, 8, 2});
}

TEST_CASE("a strided async copy strides on its global side") {
    CHECK(output_of(import_text(R"(
        kernel void strided(global int* out) {
            local int2 pairs[2];
            pairs[0] = (int2)(1, 2);
            pairs[1] = (int2)(3, 4);
            barrier(CLK_LOCAL_MEM_FENCE);
            event_t copy = async_work_group_strided_copy((global int2*)out, pairs, 2, 2, 0);
            wait_group_events(1, &copy);
        })"),
                    6) == std::vector{1, 2, 0, 0, 3, 4});
}

TEST_CASE("printf takes strings and vectors") {
    const Kernel kernel =
        import_text(R"(kernel void say(void) { printf("%-3s|%v2hld|%.1f%%\n", "%", (int2)(1, 2), 0.5f); })");
    CHECK(check_group(kernel, {}).printed == "%  |1,2|0.5%\n");
}

TEST_CASE("printf takes strings and widths that are chosen at run time") {
    const Kernel kernel = import_text(R"(
        __global__ void say() {
            const int id = threadIdx.x;
            char own[3] = {'a', char('0' + id), 0};
            printf("%-4s|%s|%*d|%.*f\n", id == 0 ? "no" : "yes", own, id == 0 ? 3 : -3, 7, id, 0.75);
        })",
                                      "test.cu");
    CHECK(check_group(kernel, {}, 2).printed == "no  |a0|  7|1\nyes |a1|7  |0.8\n");
}

TEST_CASE("each work-item has its own copy of a struct parameter that it changes") {
    const Kernel kernel = import_text(R"(
        typedef struct { int values[2]; } Pair;
        kernel void own(global int* out, Pair pair) {
            pair.values[get_local_id(0)] += 10;
            out[get_local_id(0)] = pair.values[0] + 2 * pair.values[1];
        })");
    std::vector<int> out(2);
    const std::vector<std::array<int, 2>> pair{{1, 2}};
    CHECK(check_group(kernel, {{"out", out}, {"pair", pair}}, 2).is_clean());
    CHECK(out == std::vector{15, 25});
}

TEST_CASE("copies of any length and overlap are right") {
    CHECK(output_of(import_text(R"(
        __global__ void copies(int* out) {
            for (int i = 0; i < 6; ++i) out[i] = i;
            __builtin_memmove(out + 1, out, 12 * blockDim.x);
            __builtin_memset(out + 4, 1, 4);
            __builtin_memcpy(out + 5, out, threadIdx.x);
        })",
                                "test.cu"),
                    6) == std::vector{0, 0, 1, 2, 0x01010101, 5});
}

TEST_CASE("wait_ack is built in, unless the file defines its own") {
    const auto [path, own, acks] = GENERATE(table<std::string, std::string, std::size_t>({
        {"test.cl", "", 1},
        {"test.cl", "void wait_ack(void);", 1},
        {"test.cl", "static inline void wait_ack() {}", 0},
        {"test.cu", "", 1},
        {"test.cu", "extern \"C\" __device__ void wait_ack();", 1},
        {"test.cu", "static __device__ void wait_ack() {}", 0},
    }));
    CAPTURE(path, own);
    const std::string kernel = path == "test.cl" ? "kernel" : "__global__";
    const Kernel imported = import_text(own + kernel + " void k() { wait_ack(); }", path);
    CHECK(instructions_with(imported, isa::Opcode::wait_ack).size() == acks);
}
