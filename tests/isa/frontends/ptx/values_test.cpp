#include "tests/isa/frontends/ptx/snippet.hpp"

#include <cmath>
#include <random>

namespace stagesim::isa::ptx::test {
namespace {

std::uint64_t bits_of_float(float value) {
    return std::bit_cast<std::uint32_t>(value);
}

TEST_CASE("PTX computes what the manual says") {
    const auto [text, expected] = GENERATE(table<std::string, std::uint64_t>({
        {"mov.u32 r0, 0x10 + 010 * (0b11 << 1U);", 64},
        {"mov.u32 r0, WARP_SZ;", 32},
        {"mov.b32 r0, 0f3F800000;", bits_of_float(1)},
        {"mov.f32 r0, -1.5e-1;", bits_of_float(-0.15F)},
        {"mov.b64 d0, {1, 2}; mov.b64 {_, r0}, d0;", 2},
        {"sub.s32 r0, 1, 2;", 0xffffffff},
        {"mul.hi.s32 r0, -1, 2;", 0xffffffff},
        {"mul.hi.u32 r0, -1, 2;", 1},
        {"mul.wide.s32 d0, -1, 2; mov.b64 {_, r0}, d0;", 0xffffffff},
        {"mad.wide.u32 d0, -1, 2, 2; mov.b64 {_, r0}, d0;", 2},
        {"mad.lo.s32 r0, 3, 4, 5;", 17},
        {"div.s32 r0, -7, 2;", 0xfffffffd},
        {"rem.u32 r0, 7, 4;", 3},
        {"min.s32 r0, -1, 1;", 0xffffffff},
        {"min.u32 r0, -1, 1;", 1},
        {"min.s32.relu r0, -1, 1;", 0},
        {"max.NaN.f32 r0, 1.0, 0fFFC00000;", 0x7fffffff},
        {"set.lt.u32.s32 r0, -1, 1;", 0xffffffff},
        {"set.gt.f32.u32 r0, -1, 1;", bits_of_float(1)},
        {"set.lt.u32.f16x2 r0, 0xbc004000, 0x3c003c00;", 0xffff0000},
        {"set.ge.bf16x2.bf16x2 r0, 0xbf804000, 0x3f803f80;", 0x3f80},
        {"{ .reg .pred p, q; setp.eq.f16x2 p|q, 0x80004000, 0x00003c00; selp.u32 r1, 1, 0, p; selp.u32 r0, "
         "2, r1, q; }",
         2},
        {"neg.s32 r1, 5; abs.s32 r0, r1;", 5},
        {"shl.b32 r0, 1, 32;", 0},
        {"shr.s32 r0, -8, 40;", 0xffffffff},
        {"shr.u32 r0, -8, 28;", 15},
        {"cnot.b32 r0, 0;", 1},
        {"bfind.u32 r0, 0;", 0xffffffff},
        {"bfind.s32 r0, -3;", 1},
        {"bfind.shiftamt.u32 r0, 1;", 31},
        {"popc.b64 r0, -1;", 64},
        {"prmt.b32 r0, 0x80221100, 0x77665544, 0xb740;", 0xff774400},
        {"shf.l.wrap.b32 r0, 0xf0000000, 1, 36;", 0x1f},
        {"shf.r.clamp.b32 r0, 1, 2, 36;", 2},
        {"cvt.s32.s8 r0, 0x180;", 0xffffff80},
        {"cvt.sat.u8.s32 r0, -5;", 0},
        {"cvt.sat.s8.u32 r0, -5;", 127},
        {"cvt.rmi.s32.f32 r0, -1.5;", 0xfffffffe},
        {"cvt.rni.s32.f32 r0, 2.5;", 2},
        {"cvt.rz.f32.s32 r0, 16777219;", bits_of_float(16777218.F)},
        {"cvt.rn.f16.f32 r0, 1.0;", 0x3c00},
        {"fma.rn.sat.f32 r0, 2.0, 3.0, 1.0;", bits_of_float(1)},
        {"copysign.f32 r0, -1.0, 3.0;", bits_of_float(-3)},
        {"rcp.approx.ftz.f32 r0, 4.0;", bits_of_float(0.25)},
        {"setp.lt.s32 p0|p1, -1, 1; selp.u32 r0, 7, 8, p1;", 8},
        {"setp.lt.and.u32 p0, 0, 1, !p1; selp.u32 r0, 7, 8, p0;", 7},
        {"not.pred p0, p0; @p0 setp.eq.u32 p0|p1, 1, 1; selp.u32 r0, 7, 8, p0;", 7},
        {"mov.u32 r0, 1; @p0 mov.u32 r0, 2; @!p0 add.u32 r0, r0, 10;", 11},
        {"{ .reg .u32 t<2>; mov.u32 t1, 1; { .reg .u32 t1; mov.u32 t1, 2; } mov.u32 r0, t1; }", 1},
        {"again: add.u32 r0, r0, 3; setp.lt.u32 p0, r0, 10; @p0 bra again;", 12},
        {"{ bra.uni done; mov.u32 r0, 1; done: } { bra done; mov.u32 r0, 2; done: }", 0},
        {"/* nothing */ add .u32 r0, 1, 1 // without a semicolon", 2},
    }));
    CAPTURE(text);
    CHECK(Snippet(text).run({}, "r0") == expected);
}

TEST_CASE("Float comparisons treat NaN as their spelling says") {
    const float values[] = {1, 2, NAN};
    for (const float a : values) {
        for (const float b : values) {
            const std::map<std::string, bool> answers{{"eq", a == b},
                                                      {"ne", a < b || a > b},
                                                      {"lt", a < b},
                                                      {"le", a <= b},
                                                      {"gt", a > b},
                                                      {"ge", a >= b},
                                                      {"neu", a != b},
                                                      {"equ", !(a < b || a > b)},
                                                      {"ltu", !(a >= b)},
                                                      {"leu", !(a > b)},
                                                      {"gtu", !(a <= b)},
                                                      {"geu", !(a < b)},
                                                      {"nan", std::isunordered(a, b)},
                                                      {"num", !std::isunordered(a, b)}};
            for (const auto& [comparison, holds] : answers) {
                CAPTURE(comparison, a, b);
                const Snippet snippet("setp." + comparison + ".f32 p0, f0, f1;");
                CHECK((snippet.run({{"f0", bits_of_float(a)}, {"f1", bits_of_float(b)}}, "p0") != 0) ==
                      holds);
            }
        }
    }
}

TEST_CASE("Bit fields agree with a bit-by-bit definition") {
    const Snippet extract_unsigned("bfe.u32 r0, r1, r2, r3;");
    const Snippet extract_signed("bfe.s32 r0, r1, r2, r3;");
    const Snippet insert("bfi.b32 r0, r1, r0, r2, r3;");
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        const std::uint32_t source = random();
        const std::uint32_t base = random();
        const unsigned start = random() % 40;
        const unsigned length = random() % 40;
        const auto bit = [](std::uint32_t word, unsigned position) {
            return word >> position & 1U;
        };
        const std::uint32_t sign = length == 0 ? 0 : bit(source, std::min(start + length - 1, 31U));
        std::uint32_t unsigned_field = 0;
        std::uint32_t signed_field = 0;
        std::uint32_t inserted = 0;
        for (unsigned position = 0; position < 32; ++position) {
            const bool is_read = position < length && start + position < 32;
            unsigned_field |= (is_read ? bit(source, start + position) : 0) << position;
            signed_field |= (is_read ? bit(source, start + position) : sign) << position;
            const bool is_written = position >= start && position < start + length;
            inserted |= (is_written ? bit(source, position - start) : bit(base, position)) << position;
        }
        const std::map<std::string, std::uint64_t> inputs{
            {"r0", base}, {"r1", source}, {"r2", start}, {"r3", length}};
        CAPTURE(source, start, length);
        CHECK(extract_unsigned.run(inputs, "r0") == unsigned_field);
        CHECK(extract_signed.run(inputs, "r0") == signed_field);
        CHECK(insert.run(inputs, "r0") == inserted);
    }
}

TEST_CASE("lop3 on the three marker bytes gives its own truth table") {
    for (unsigned truth = 0; truth < 256; ++truth) {
        const Snippet snippet("lop3.b32 r0, r1, r2, r3, " + std::to_string(truth) + ";");
        CHECK((snippet.run({{"r1", 0xf0}, {"r2", 0xcc}, {"r3", 0xaa}}, "r0") & 0xff) == truth);
    }
}

TEST_CASE("Carries chain two halves into a 64-bit sum or difference") {
    const std::string split = "mov.b64 {r0, r1}, d0; mov.b64 {r2, r3}, d1;";
    const std::string join = "mov.b64 d0, {r0, r1};";
    const Snippet sum(split + "add.cc.u32 r0, r0, r2; addc.u32 r1, r1, r3;" + join);
    const Snippet difference(split + "sub.cc.u32 r0, r0, r2; subc.u32 r1, r1, r3;" + join);
    std::mt19937_64 random(2);
    for (int round = 0; round < 100; ++round) {
        const std::uint64_t a = random();
        const std::uint64_t b = random();
        CHECK(sum.run({{"d0", a}, {"d1", b}}, "d0") == a + b);
        CHECK(difference.run({{"d0", a}, {"d1", b}}, "d0") == a - b);
    }
}

} // namespace
} // namespace stagesim::isa::ptx::test
