#include "sim/inputs/scalar.hpp"
#include "tests/sim/inputs/signature.hpp"
#include "tests/support/catch.hpp"

#include <bit>
#include <set>

namespace stagesim::tests {
namespace {

template <class Scalar>
std::vector<Scalar> made_from(const isa::ElementType& element, const Argument& argument,
                              Kind kind = Kind::buffer) {
    const sim::inputs::Inputs inputs(signature({{"a", kind, element}}), small_launch, {{"a", argument}}, {});
    return scalars<Scalar>(inputs.bytes(0));
}

std::uint64_t bits_from(const isa::ElementType& element, const Argument& argument) {
    const sim::inputs::Inputs inputs(signature({{"n", Kind::scalar, element}}), small_launch,
                                     {{"n", argument}}, {});
    return inputs.invocation().arguments[0].bits;
}

TEST_CASE("numbers are read as C reads them") {
    CHECK(bits_from(int_type, "-2147483648") == 0x8000'0000);
    CHECK(bits_from(int_type, "+17") == 17);
    CHECK(bits_from(int_type, "0xffffffff") == 0xffff'ffff);
    CHECK(bits_from(uint_type, "-1") == 0xffff'ffff);
    CHECK(bits_from(uint_type, "4000000000u") == 4'000'000'000);
    CHECK(bits_from(uchar_type, "true") == 1);
    CHECK(bits_from(float_type, "0.1f") == std::bit_cast<std::uint32_t>(0.1F));
    CHECK(bits_from(float_type, "-0x1.8p1") == std::bit_cast<std::uint32_t>(-3.0F));
    CHECK(bits_from(float_type, "-0") == 0x8000'0000);
    CHECK(bits_from(float_type, "inf") == 0x7f80'0000);
    CHECK(bits_from(float_type, "1e-45") == 1);
    CHECK(bits_from(half_type, "1.5") == 0x3e00);
    CHECK(bits_from(int_type, -5) == 0xffff'fffb);
    CHECK(bits_from(float_type, 0.1F) == std::bit_cast<std::uint32_t>(0.1F));
}

TEST_CASE("a number that would change its value is refused") {
    CHECK_THROWS_WITH(bits_from(int_type, "2147483648"), ContainsSubstring("does not fit the type int"));
    CHECK_THROWS_WITH(bits_from(uchar_type, "256"), ContainsSubstring("does not fit"));
    CHECK_THROWS_WITH(bits_from(char_type, "-129"), ContainsSubstring("does not fit"));
    CHECK_THROWS_WITH(bits_from(float_type, "1e39"), ContainsSubstring("does not fit"));
    CHECK_THROWS_WITH(bits_from(half_type, "70000"), ContainsSubstring("does not fit"));
    for (const char* text : {"1.5", "1,024", "1e3", "12 13", "--1", "0x", "", "iota:4"}) {
        CHECK_THROWS_WITH(bits_from(int_type, text),
                          ContainsSubstring("argument n=") && ContainsSubstring("not a number"));
    }
    CHECK_THROWS_WITH(bits_from(float_type, "1,5"), ContainsSubstring("not a number"));
}

TEST_CASE("iota counts the scalars in memory order and skips padding") {
    CHECK(made_from<int>(int_type, "iota:3") == std::vector{0, 1, 2});
    CHECK(made_from<float>(float3_type, "iota:2") == std::vector<float>{0, 1, 2, 0, 3, 4, 5, 0});
    CHECK(made_from<std::uint16_t>(half_type, "iota:3") == std::vector<std::uint16_t>{0, 0x3c00, 0x4000});
    CHECK(made_from<std::uint32_t>(tagged_type, "iota:2") ==
          std::vector<std::uint32_t>{0, std::bit_cast<std::uint32_t>(1.0F), 2,
                                     std::bit_cast<std::uint32_t>(3.0F)});
    CHECK(made_from<std::uint8_t>(uchar_type, "iota:300")[257] == 1);
}

TEST_CASE("zeros, fill and lists count whole elements") {
    CHECK(made_from<float>(float2_type, "zeros:2") == std::vector<float>(4));
    CHECK(made_from<int>(int_type, "fill:5:-1") == std::vector<int>(5, -1));
    CHECK(made_from<int>(int_type, "fill:0:3").empty());
    CHECK(made_from<float>(float2_type, "fill:3:1,2") == std::vector<float>{1, 2, 1, 2, 1, 2});
    CHECK(made_from<int>(int_type, "1, 2, 1") == std::vector{1, 2, 1});
    CHECK(made_from<float>(float2_type, "7", Kind::aggregate) == std::vector<float>{7, 7});
    CHECK_THROWS_WITH(made_from<float>(float2_type, "1,2,3"),
                      ContainsSubstring("one float2 takes 2 numbers"));
    CHECK_THROWS_WITH(made_from<float>(float2_type, "iota:2", Kind::aggregate),
                      ContainsSubstring("is one float2"));
    for (const char* text : {"256", "iota", "ones:4", "fill:4", "local:4", "zeros:4:1"}) {
        CHECK_THROWS_WITH(made_from<int>(int_type, text), ContainsSubstring("give zeros:N"));
    }
    CHECK_THROWS_WITH(made_from<int>(int_type, "iota:-4"), ContainsSubstring("not a count"));
}

TEST_CASE("random values repeat, follow the seed and stay in range") {
    const auto indices = made_from<int>(int_type, "random:1000");
    CHECK(indices == made_from<int>(int_type, "random:1000"));
    CHECK(indices != made_from<int>(int_type, "random:1000:7"));
    CHECK(std::ranges::min(indices) >= 0);
    CHECK(std::ranges::max(indices) < 1000);
    CHECK(std::set(indices.begin(), indices.end()).size() > 500);
    const auto weights = made_from<float>(float_type, "random:1000");
    CHECK(std::ranges::min(weights) >= 0);
    CHECK(std::ranges::max(weights) < 1);
    CHECK(std::ranges::max(weights) > 0.9);
    CHECK(std::ranges::max(made_from<std::uint16_t>(half_type, "random:9999")) < 0x3c00);
}

TEST_CASE("a local pointer takes a size") {
    const isa::Program program = signature({{"tile", Kind::local_buffer, float2_type}});
    CHECK(sim::inputs::Inputs(program, small_launch, {{"tile", "local:10"}}, {})
              .invocation()
              .arguments[0]
              .local_bytes == 80);
    CHECK_THROWS_WITH(sim::inputs::Inputs(program, small_launch, {{"tile", "zeros:10"}}, {}),
                      ContainsSubstring("local:N"));
}

TEST_CASE("buffers that were left out start large and distinct") {
    const sim::inputs::Inputs inputs(
        signature({{"in", Kind::buffer, int_type}, {"out", Kind::buffer, int_type}}), small_launch, {}, {});
    const auto in = scalars<int>(inputs.bytes(0));
    CHECK(in.size() >= 64 * small_launch.global.count());
    CHECK(std::ranges::adjacent_find(in, std::greater_equal()) == in.end());
    CHECK(in[0] != 0);
    CHECK(in[0] != scalars<int>(inputs.bytes(1))[0]);
    CHECK(inputs.left_out().size() == 2);
}

TEST_CASE("a pointer may lie within its own buffer, or within another's") {
    const isa::Program program = signature(
        {{"a", Kind::buffer, uchar_type}, {"b", Kind::buffer, float2_type}, {"c", Kind::buffer, int_type}});
    const sim::inputs::Inputs inputs(program, small_launch,
                                     {{"a", "@c-1"}, {"b", "zeros:8@2"}, {"c", "@b + 3"}}, {});
    const std::vector<sim::launch::Binding>& bindings = inputs.invocation().arguments;
    CHECK(isa::offset_of(bindings[1].address) == 2 * 8);
    CHECK(bindings[2].address == bindings[1].address + 3 * 8);
    CHECK(bindings[0].address == bindings[2].address - 4);
    CHECK(inputs.bytes(0).data() == inputs.bytes(1).data());
    CHECK(inputs.bytes(1).size() == 8 * 8);
}

TEST_CASE("a pointer that leads nowhere is refused") {
    const isa::Program program = signature({{"a", Kind::buffer, int_type},
                                            {"b", Kind::buffer, int_type},
                                            {"n", Kind::scalar, int_type},
                                            {"tile", Kind::local_buffer, int_type}});
    const auto [first, second, message] = GENERATE(table<std::string, std::string, std::string>({
        {"@b", "@a", "in a circle"},
        {"@a", "zeros:4", "in a circle"},
        {"@n", "zeros:4", "n is no buffer"},
        {"@tile", "zeros:4", "tile is no buffer"},
        {"@c", "zeros:4", "no parameter named 'c'"},
        {"@b+5", "zeros:4", "element 5 of b, which has 4"},
        {"@b-1", "zeros:4", "element -1 of b"},
        {"zeros:4@5", "zeros:4", "element 5 of a"},
        {"@b+1", "null", "null pointer"},
        {"zeros:4@", "null", "not a count"},
        {"zeros:4@-1", "null", "not a count"},
        {"@b+99999999999999", "zeros:4", "no buffer has"},
        {"@3", "null", "zeros:80@16"},
        {"ro:@b", "zeros:4", "whole buffer"},
    }));
    CHECK_THROWS_WITH(sim::inputs::Inputs(program, small_launch, {{"a", first}, {"b", second}, {"n", 1}}, {}),
                      ContainsSubstring(message));
}

TEST_CASE("missing numbers and unknown names are named") {
    const isa::Program program =
        signature({{"n", Kind::scalar, int_type}, {"gain", Kind::scalar, float_type}});
    CHECK_THROWS_WITH(sim::inputs::Inputs(program, small_launch, {}, {}),
                      ContainsSubstring("the argument n=<int> and gain=<float>"));
    CHECK_THROWS_WITH(sim::inputs::Inputs(program, small_launch, {{"m", 1}}, {}),
                      ContainsSubstring("'m': it takes (n, gain)"));
}

TEST_CASE("an argument beats the kernel's own default") {
    isa::Program program = signature({{"n", Kind::scalar, int_type}});
    program.parameters[0].default_argument = "3";
    CHECK(sim::inputs::Inputs(program, small_launch, {}, {}).invocation().arguments[0].bits == 3);
    CHECK(sim::inputs::Inputs(program, small_launch, {{"n", 4}}, {}).invocation().arguments[0].bits == 4);
}

TEST_CASE("buffers past the limit are refused") {
    const isa::Program program = signature({{"a", Kind::buffer, int_type}, {"b", Kind::buffer, int_type}});
    const Arguments arguments{{"a", "iota:100"}, {"b", "iota:100"}};
    CHECK_NOTHROW(sim::inputs::Inputs(program, small_launch, arguments, {.buffer_bytes = 800}));
    CHECK_THROWS_WITH(sim::inputs::Inputs(program, small_launch, arguments, {.buffer_bytes = 799}),
                      ContainsSubstring("Limits::buffer_bytes"));
    CHECK_THROWS_WITH(made_from<int>(int_type, "iota:9999999999999999999"),
                      ContainsSubstring("more than memory"));
}

TEST_CASE("the caller's memory is used in place, unless it is const") {
    const isa::Program program =
        signature({{"a", Kind::buffer, float_type}, {"b", Kind::buffer, float_type}});
    std::vector<float> writable(4);
    const std::vector<float> constant{1, 2};
    const sim::inputs::Inputs inputs(program, small_launch, {{"a", writable}, {"b", constant}}, {});
    CHECK(static_cast<void*>(inputs.bytes(0).data()) == writable.data());
    CHECK(static_cast<const void*>(inputs.bytes(1).data()) != constant.data());
    CHECK(scalars<float>(inputs.bytes(1)) == constant);

    const std::vector<double> doubles(4);
    CHECK_THROWS_WITH(made_from<float>(float_type, doubles),
                      ContainsSubstring("takes float, not 64-bit floats"));
    CHECK_THROWS_WITH(made_from<float>(float3_type, constant),
                      ContainsSubstring("8 bytes do not suit float3"));
}

TEST_CASE("arguments that overlap in the caller's memory point into one allocation") {
    const isa::Program program =
        signature({{"a", Kind::buffer, float_type}, {"b", Kind::buffer, float_type}});
    std::vector<float> memory(4);
    const sim::inputs::Inputs inputs(program, small_launch, {{"a", memory}, {"b", std::span(memory).last(1)}},
                                     {});
    const std::vector<sim::launch::Binding>& bindings = inputs.invocation().arguments;
    CHECK(bindings[1].address == bindings[0].address + 3 * sizeof(float));
}

} // namespace
} // namespace stagesim::tests
