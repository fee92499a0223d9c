#include "tests/isa/frontends/ptx/snippet.hpp"
#include "tests/isa/references.hpp"

#include <map>

namespace stagesim::isa::ptx::test {
namespace {

using namespace stagesim::test::references;

/// The text writes register 0 of the bank, which is "r" or "d", and reads registers 1 to 3.
void check_text(const std::string& text, const Reference& reference, const std::string& bank = "r") {
    const Snippet snippet(text);
    const Bits mask = low_bits(bank == "r" ? 32 : 64);
    std::vector<Bits> results;
    for (const auto& [a, b, c] : samples()) {
        results.push_back(snippet.run(
            {{bank + "1", a & mask}, {bank + "2", b & mask}, {bank + "3", c & mask}}, bank + "0"));
    }
    check_agreement(text, reference, results);
}

void check_instruction(std::string text, int sources, const Reference& reference,
                       const std::string& bank = "r") {
    text += " " + bank + "0";
    for (int source = 1; source <= sources; ++source) {
        text += ", " + bank + std::to_string(source);
    }
    check_text(text + ";", reference, bank);
}

TEST_CASE("Each half of a pair of integers is computed alone") {
    const auto [mnemonic, expected] = GENERATE(table<std::string, std::uint64_t>({
        {"add.u16x2", 0x0004'0001},
        {"min.u16x2", 0x0005'0002},
        {"max.u16x2", 0xffff'ffff},
        {"min.s16x2", 0xffff'ffff},
        {"max.s16x2", 0x0005'0002},
        {"min.relu.s16x2", 0},
    }));
    CAPTURE(mnemonic);
    CHECK(Snippet(mnemonic + " r0, r1, r2;").run({{"r1", 0x0005'ffff}, {"r2", 0xffff'0002}}, "r0") ==
          expected);
}

TEST_CASE("The clock grows with the square of its readings, whichever register is read") {
    CHECK(Snippet("mov.u32 r1, %clock; mov.u64 d0, %globaltimer; mov.u64 d0, %clock64;").run({}, "d0") ==
          9 * 64);
}

TEST_CASE("Instructions on the parts of a word agree with their definitions") {
    const std::map<std::string, Reference> instructions{
        {"shf.l.wrap.b32", funnel_shift(true)},
        {"shf.r.wrap.b32", funnel_shift(false)},
        {"shf.l.clamp.b32", funnel_shift(true, true)},
        {"shf.r.clamp.b32", funnel_shift(false, true)},
        {"prmt.b32", permutation()},
        {"dp4a.s32.s32", dot_product(s8, s8)},
        {"dp4a.s32.u32", dot_product(s8, u8)},
        {"dp4a.u32.s32", dot_product(u8, s8)},
        {"dp4a.u32.u32", dot_product(u8, u8)},
        {"dp2a.lo.s32.s32", dot_product(s16, s8)},
        {"dp2a.hi.s32.s32", dot_product(s16, s8, 2)},
        {"dp2a.lo.u32.u32", dot_product(u16, u8)},
        {"dp2a.hi.u32.u32", dot_product(u16, u8, 2)},
        {"sad.s32", sum_of_distances(s32)},
        {"sad.u32", sum_of_distances(u32)},
        {"vabsdiff4.u32.u32.u32", distances(u8)},
        {"vabsdiff4.u32.u32.u32.add", sum_of_distances(u8)},
    };
    for (const auto& [name, reference] : instructions) {
        check_instruction(name, 3, reference);
    }
}

TEST_CASE("Arithmetic on 16-bit floats rounds once, in each half") {
    const auto [name, sources, operation] = GENERATE(table<std::string, int, ShortFloat::Operation>({
        {"add", 2, short_sum},
        {"sub.rn", 2, short_difference},
        {"mul", 2, short_product},
        {"fma.rn", 3, short_fma},
        {"fma.rn.relu", 3, short_fma_relu},
        {"min", 2, short_minimum},
        {"max", 2, short_maximum},
        {"neg", 1, short_negation},
        {"abs", 1, short_absolute},
    }));
    check_instruction(name + ".f16x2", sources, halves.each(operation));
    check_instruction(name + ".bf16x2", sources, bfloats.each(operation));
    check_instruction(name + ".bf16", sources, lower_half_of(bfloats.each(operation)));
}

TEST_CASE("Pairs of 16-bit floats saturate, convert and have functions") {
    check_text("{ .reg .f16x2 pair; fma.rn.sat.f16x2 pair, r1, r2, r3; mov.b32 r0, pair; }",
               halves.each(saturated(short_fma)));
    check_text("cvt.rn.f16x2.f32 r0, r2, r1;", halves.pair_of_floats());
    check_text("cvt.rn.bf16x2.f32 r0, r2, r1;", bfloats.pair_of_floats());
    check_instruction("cvt.rn.bf16.f32", 1, lower_half_of(bfloats.pair_of_floats()));
    const Reference widening = u32.each([](Number a, Number, Number) { return a << 16; });
    check_instruction("cvt.f32.bf16", 1, widening);
    check_instruction("cvt.rn.f32.bf16", 1, widening);
    check_instruction("ex2.approx.f16x2", 1,
                      halves.each([](double a, double, double) { return Exact<double>{std::exp2(a)}; }));
    check_instruction("tanh.approx.bf16x2", 1,
                      bfloats.each([](double a, double, double) { return Exact<double>{std::tanh(a)}; }));
}

TEST_CASE("Arithmetic rounds in the direction that it names") {
    const std::map<std::string, int> operations{{"add", 2}, {"sub", 2}, {"mul", 2}, {"div", 2},
                                                {"fma", 3}, {"rcp", 1}, {"sqrt", 1}};
    constexpr std::array qualifiers{".rn", ".rz", ".rp", ".rm"};
    for (const Direction direction : directions) {
        for (const auto& [name, sources] : operations) {
            const std::string rounded = name + qualifiers[static_cast<int>(direction)];
            check_instruction(rounded + ".f32", sources, Directed<float>{direction}[name]);
            check_instruction(rounded + ".f64", sources, Directed<double>{direction}[name], "d");
        }
    }
}

} // namespace
} // namespace stagesim::isa::ptx::test
