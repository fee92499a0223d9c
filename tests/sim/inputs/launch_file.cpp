#include "sim/inputs/text.hpp"
#include "tests/sim/inputs/signature.hpp"
#include "tests/support/catch.hpp"
#include "tools/support/process/temporary_directory.hpp"

namespace stagesim::tests {
namespace {

const std::string launch_file_start = "k.cl\nkernel\n64 1 1\n32 1 1\n";

template <class Scalar>
std::vector<Scalar> from_header(const isa::ElementType& element, const std::string& text,
                                Kind kind = Kind::buffer) {
    const sim::inputs::LaunchFile file = sim::inputs::parse_launch_file(launch_file_start + text, "k.sim");
    const sim::inputs::Inputs inputs(signature({{"a", kind, element}}), file.launch, {}, {}, &file);
    return scalars<Scalar>(inputs.bytes(0));
}

TEST_CASE("a launch file fills buffers in every way") {
    CHECK(from_header<int>(int_type, "<size=12> 1 -2\n3") == std::vector{1, -2, 3});
    CHECK(from_header<int>(int_type, "<size=12 fill=7>") == std::vector{7, 7, 7});
    CHECK(from_header<int>(int_type, "<size=12 range=4:-2:0>") == std::vector{4, 2, 0});
    CHECK(from_header<int>(int_type, "<size=12 range=0:4:9 ro>") == std::vector{0, 4, 8});
    CHECK(from_header<int>(int_type, "<size=8 hex> ff 0x10") == std::vector{255, 16});
    CHECK(from_header<int>(int_type, "<size=4 uchar fill=1>") == std::vector{0x01010101});
    CHECK(from_header<int>(int_type, "<size=8 noinit wo>") == std::vector{0, 0});
    CHECK(from_header<int>(int_type, "<null>").empty());
    CHECK(from_header<float>(float_type, "<size=44 range=0:0.1:1>")[2] == 0.1F + 0.1F);
    CHECK(from_header<float>(float2_type, "<size=8> 0.5 2", Kind::aggregate) == std::vector{0.5F, 2.0F});
}

TEST_CASE("a launch file gives numbers and local sizes, which arguments override") {
    const isa::Program program = signature({{"n", Kind::scalar, int_type},
                                            {"tile", Kind::local_buffer, int_type},
                                            {"m", Kind::scalar, int_type}});
    const sim::inputs::LaunchFile file =
        sim::inputs::parse_launch_file(launch_file_start + "<size=4> -1 <size=64> <size=4 fill=2>", "k.sim");
    const sim::inputs::Inputs inputs(program, file.launch, {{"m", 9}}, {}, &file);
    CHECK(inputs.invocation().arguments[0].bits == 0xffff'ffff);
    CHECK(inputs.invocation().arguments[1].local_bytes == 64);
    CHECK(inputs.invocation().arguments[2].bits == 9);
}

TEST_CASE("a launch file reads the same however it was saved") {
    const tools::process::TemporaryDirectory folder;
    std::ofstream(folder.path() / "k.cl") << "";
    const std::string text =
        GENERATE(as<std::string>(), "k.cl\nkernel\n8 4 1\n2 2 1\n<size=4> 5\n",
                 "\xEF\xBB\xBFk.cl\r\nkernel\r\n8 4 1\r\n2 2 1\r\n\r\n<size=4>\r\n5",
                 "# caf\xE9 <x>\rk.cl # source\r\tkernel\r8\t4 1 2 2 1\r< size=4 >5#end");
    std::ofstream(folder.path() / "k.sim") << text;
    const sim::inputs::LaunchFile file = sim::inputs::read_launch_file(folder.path() / "k.sim");
    CHECK(file.source == folder.path() / "k.cl");
    CHECK(file.kernel == "kernel");
    CHECK(file.launch == Launch{{8, 4}, {2, 2}, 0, 3});
    CHECK(sim::inputs::launch_file_recipe(file, "kernel",
                                          signature({{"n", Kind::scalar, int_type}}).parameters, 0)
              .bits == 5);
}

TEST_CASE("a faulty launch file is refused with its line") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"", "has 0 <...> headers, but kernel has 1"},
        {"7", "k.sim:5: expected a header"},
        {"\n<size=8> 1", "k.sim:6: argument a: size=8 holds 2 values of the type int, but 1 follow"},
        {"<size=4> 1 2", "but 2 follow"},
        {"<size=6 fill=0>", "not a multiple"},
        {"<size=8 range=0:1:2>", "does not give the 2 values"},
        {"<size=8 range=0:0:0>", "does not give"},
        {"<size=8 range=0:1>", "FIRST:STEP:LAST"},
        {"<size=8 fill=1 range=0:1:1>", "only one of"},
        {"<size=4 int float fill=0>", "'float' contradicts"},
        {"<size=4 ro wo fill=0>", "'wo' contradicts"},
        {"<size=4 full=0>", "cannot hold 'full=0'"},
        {"<size=4 fill=0", "ends before the header's '>'"},
        {"<fill=0>", "size=BYTES"},
        {"<size=1 char> 300", "does not fit"},
        {"<size=99999999999999996 fill=1>", "Limits::buffer_bytes"},
    }));
    CHECK_THROWS_WITH(from_header<int>(int_type, text), ContainsSubstring(message));
}

TEST_CASE("a launch file's opening lines are checked") {
    CHECK_THROWS_WITH(sim::inputs::parse_launch_file("", "k.sim"), ContainsSubstring("ends before the name"));
    CHECK_THROWS_WITH(sim::inputs::parse_launch_file("k.cl k\n64\n32\n<size=4>", "k.sim"),
                      ContainsSubstring("k.sim:4: expected the three numbers of the global size"));
    CHECK_THROWS_WITH(sim::inputs::parse_launch_file(std::string("k\0.\0", 4), "k.sim"),
                      ContainsSubstring("UTF-8"));
}

TEST_CASE("dumps have Oclgrind's form") {
    const std::vector<std::int8_t> bytes{-1, 10};
    const std::vector<float> floats{2e7F / 3};
    CHECK(sim::inputs::dump_text({}, {"b", Kind::buffer, char_type}, std::as_bytes(std::span(bytes))) ==
          "\nArgument 'b': 2 bytes\n  b[0] = -1\n  b[1] = 10\n\n");
    CHECK_THAT(sim::inputs::dump_text({.is_hex = true}, {"b", Kind::buffer, char_type},
                                      std::as_bytes(std::span(bytes))),
               ContainsSubstring("b[1] = 0x0a\n"));
    CHECK_THAT(sim::inputs::dump_text({}, {"a", Kind::buffer, float_type}, std::as_bytes(std::span(floats))),
               ContainsSubstring("a[0] = 6.66667e+06\n"));
}

} // namespace
} // namespace stagesim::tests
