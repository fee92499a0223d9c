#include "isa/program/builder.hpp"
#include "isa/program/evaluate.hpp"
#include "isa/program/listing.hpp"
#include "isa/program/verifier.hpp"
#include "tests/support/catch.hpp"

#include <cmath>

namespace stagesim::isa {
namespace {

std::uint64_t result_of(Opcode opcode, Type type, const std::vector<Value>& operands,
                        Rounding rounding = Rounding::standard) {
    std::vector<std::uint64_t> bits(operands.size());
    std::ranges::transform(operands, bits.begin(), &Value::bits);
    return evaluate({opcode, {{Value::Kind::in_register, type}}, operands, {.rounding = rounding}}, bits);
}

/// out[local_id] = 1.5
Program small_program() {
    Program program{.name = "small", .files = {{"small.cl"}}};
    Builder builder(program);
    builder.set_location(builder.intern({0, 3}));
    const Value out =
        builder.add_array_parameter("out", Parameter::Kind::buffer, Space::global, element_type(Type::f32));
    const Value place =
        builder.element_address(out, builder.emit(Opcode::local_id, Type::i32, {}), sizeof(float));
    builder.store(place, {Value::f32(1.5)}, {.space = Space::global, .alignment = sizeof(float)});
    builder.exit();
    return program;
}

} // namespace

TEST_CASE("integer arithmetic wraps, and is defined at its edges") {
    constexpr std::int32_t lowest = std::numeric_limits<std::int32_t>::min();
    CHECK(result_of(Opcode::add, Type::i8,
                    {Value::immediate(Type::i8, 200), Value::immediate(Type::i8, 100)}) == 44);
    CHECK(result_of(Opcode::divide_signed, Type::i32, {Value::i32(lowest), Value::i32(-1)}) == 0x8000'0000);
    CHECK(result_of(Opcode::remainder_signed, Type::i32, {Value::i32(-7), Value::i32(2)}) == 0xffff'ffff);
    CHECK(result_of(Opcode::divide_unsigned, Type::i32, {Value::i32(7), Value::i32(0)}) == 0);
    CHECK(result_of(Opcode::shift_left, Type::i32, {Value::i32(1), Value::i32(33)}) == 2);
    CHECK(result_of(Opcode::multiply_high_signed, Type::i64, {Value::i64(-1), Value::i64(2)}) == ~0ULL);
}

TEST_CASE("conversions saturate and round as asked") {
    CHECK(result_of(Opcode::float_to_signed, Type::i8, {Value::f32(300)}) == 127);
    CHECK(result_of(Opcode::float_to_unsigned, Type::i32, {Value::f32(-1)}) == 0);
    CHECK(result_of(Opcode::float_to_signed, Type::i32, {Value::f32(NAN)}) == 0);
    CHECK(result_of(Opcode::float_to_signed, Type::i32, {Value::f32(2.5)}, Rounding::nearest_even) == 2);
    CHECK(result_of(Opcode::float_to_signed, Type::i32, {Value::f32(2.5)}, Rounding::up) == 3);
    // 2^24 + 1 lies halfway between two floats.
    CHECK(result_of(Opcode::signed_to_float, Type::f32, {Value::i32(16'777'217)}) ==
          Value::f32(16'777'216).bits);
    CHECK(result_of(Opcode::signed_to_float, Type::f32, {Value::i32(16'777'217)}, Rounding::up) ==
          Value::f32(16'777'218).bits);
    CHECK(result_of(Opcode::resize_float, Type::f16, {Value::f32(1)}) == 0x3c00);
    CHECK(result_of(Opcode::resize_float, Type::f16, {Value::f32(65'520)}) == 0x7c00);
}

TEST_CASE("a fused multiply-add rounds once") {
    const float near_one = 1 + std::ldexp(1.0F, -12);
    const std::vector operands{Value::f32(near_one), Value::f32(near_one),
                               Value::f32(-(1 + std::ldexp(1.0F, -11)))};
    CHECK(result_of(Opcode::fused_multiply_add, Type::f32, operands) ==
          Value::f32(std::ldexp(1.0F, -24)).bits);
}

TEST_CASE("an address keeps its array, also when cut to 32 bits") {
    const ArrayId array = GENERATE(0, 1, 254);
    const std::int64_t offset = GENERATE(-4096, 0, 1 << 20);
    const std::uint64_t address = Value::address(array, offset).bits;
    CHECK(array_of(address) == array);
    CHECK(offset_of(address) == offset);
    CHECK(widen_address(static_cast<std::uint32_t>(address)) == address);
}

TEST_CASE("an element is named by its indices") {
    const Array tile{
        .name = "tile", .element = element_type(Type::f32), .shape = {16, 17}, .bytes = 16 * 17 * 4};
    CHECK(element_name(tile, (3 * 17 + 16) * 4) == "tile[3][16]");
    CHECK(element_name(tile, 16 * 17 * 4) == "tile[16][0]");
}

TEST_CASE("a line is quoted whatever ends it") {
    const Program program{.files = {{"mixed.cl", "one\ntwo\r\nthree\rfour"}}};
    CHECK(source_line(program, {0, 2}) == "two");
    CHECK(source_line(program, {0, 3}) == "three");
    CHECK(source_line(program, {0, 4}) == "four");
    CHECK(source_line(program, {0, 5}).empty());
}

TEST_CASE("the listing shows each instruction with its line") {
    CHECK_THAT(listing(small_program()),
               ContainsSubstring("global float out[]") && ContainsSubstring("%1 = lea &out, %0, 4") &&
                   ContainsSubstring("st.global.f32 [%1], 1.5") && ContainsSubstring("; line 3"));
}

TEST_CASE("the verifier names what is malformed") {
    Program program = small_program();
    REQUIRE_NOTHROW(verify(program));
    std::vector<Instruction>& instructions = program.blocks[0].instructions;
    std::string problem;
    SECTION("a register") {
        instructions[1].operands[1].bits = 99;
        problem = "a register does not exist";
    }
    SECTION("a type") {
        instructions[1].operands[1].type = Type::i64;
        problem = "another type";
    }
    SECTION("an alignment") {
        instructions[2].attributes.alignment = 3;
        problem = "power of two";
    }
    SECTION("an edge") {
        instructions.back().opcode = Opcode::jump;
        program.blocks[0].successors = {5};
        problem = "a successor does not exist";
    }
    SECTION("a parameter") {
        program.parameters[0].array = 7;
        problem = "array does not exist";
    }
    CHECK_THROWS_WITH(verify(program), ContainsSubstring(problem));
}

} // namespace stagesim::isa
