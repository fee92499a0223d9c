#include "sim/inputs/npy.hpp"
#include "sim/inputs/patterns.hpp"
#include "tests/sim/inputs/signature.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/error.hpp>

#include <cmath>
#include <sstream>

namespace stagesim::tests {
namespace {

std::string npy_file(const std::string& type, const std::string& shape, const std::string& data,
                     const std::string& order = "False") {
    const std::string header =
        "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

std::vector<std::byte> loaded(const std::string& file, const isa::ElementType& element) {
    const sim::inputs::Recipe recipe =
        sim::inputs::read_npy(std::make_shared<std::istringstream>(file), element);
    std::vector<std::byte> memory(recipe.bytes);
    recipe.fill(memory);
    return memory;
}

std::string saved(std::span<const std::byte> memory, const isa::ElementType& element) {
    std::ostringstream stream;
    sim::inputs::write_npy(stream, memory, element);
    return stream.str();
}

template <class Scalar>
std::string bytes_of(const std::vector<Scalar>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Scalar)};
}

template <class Scalar>
std::string flat_file(const std::string& code, const std::vector<Scalar>& numbers) {
    return npy_file("'" + code + "'", "(" + std::to_string(numbers.size()) + ",)", bytes_of(numbers));
}

TEST_CASE("what is saved loads back") {
    const isa::ElementType element =
        GENERATE(uchar_type, int_type, half_type, float2_type, float3_type, tagged_type);
    std::vector<std::byte> memory(element.bytes * GENERATE(0, 1, 12));
    sim::inputs::fill_random(memory, element, "seed");
    CHECK(loaded(saved(memory, element), element) == memory);
}

TEST_CASE("a saved file has NumPy's header, padded to 64 bytes") {
    const std::string file = saved(std::vector<std::byte>(32), float3_type);
    CHECK(file.substr(0, 10) == std::string("\x93NUMPY\1\0\x76\0", 10));
    CHECK_THAT(file, ContainsSubstring("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }"));
    CHECK(file[127] == '\n');
    CHECK(file.size() == 128 + 24);
    CHECK_THAT(saved({}, tagged_type), ContainsSubstring("[('f0', '|u1'), ('f1', '<f4')]"));
}

TEST_CASE("arrays of any shape, and records with padding, are read in memory order") {
    CHECK(scalars<char>(loaded(npy_file("'|i1'", "(2, 2)", "abcd"), char_type)) ==
          std::vector{'a', 'b', 'c', 'd'});
    CHECK(loaded(npy_file("'<i4'", "()", "abcd"), int_type).size() == 4);
    const std::string aligned = "[('tag', '|u1'), ('', '|V3'), ('weight', '<f4', (1,))]";
    CHECK(scalars<char>(loaded(npy_file(aligned, "(1,)", "t...wxyz"), tagged_type))[4] == 'w');
}

TEST_CASE("an array that would be misread is refused with the remedy") {
    const std::string data(48, 'x');
    CHECK_THROWS_WITH(loaded(npy_file("'<f8'", "(6,)", data), float_type),
                      ContainsSubstring("astype('float32')"));
    CHECK_THROWS_WITH(loaded(npy_file("'<i4'", "(12,)", data), float_type), ContainsSubstring("holds int32"));
    CHECK_THROWS_WITH(loaded(npy_file("'<f4'", "(3, 4)", data), float3_type), ContainsSubstring("(N, 3)"));
    CHECK_THROWS_WITH(loaded(npy_file("'<f4'", "(12,)", data), tagged_type),
                      ContainsSubstring("not laid out like Tagged"));
    CHECK_THROWS_WITH(loaded(npy_file("'|O'", "(6,)", data), float_type),
                      ContainsSubstring("integers or floats"));
    CHECK_THROWS_WITH(loaded(npy_file("'<f4'", "(4611686018427387904, 4)", ""), float_type),
                      ContainsSubstring("not a whole"));
}

TEST_CASE("numbers of another type are taken if none changes") {
    CHECK(scalars<int>(loaded(flat_file<std::int64_t>("<i8", {-2147483648, 2147483647}), int_type)) ==
          std::vector{-2147483647 - 1, 2147483647});
    CHECK(scalars<float>(loaded(flat_file<double>("<f8", {0.5, -INFINITY}), float2_type)) ==
          std::vector{0.5F, -INFINITY});
    CHECK(std::isnan(scalars<float>(loaded(flat_file<double>("<f8", {NAN}), float_type))[0]));
    CHECK(scalars<float>(loaded(flat_file<std::int64_t>("<i8", {-3, 1 << 24}), float_type)) ==
          std::vector{-3.F, 0x1p24F});
    CHECK(scalars<unsigned>(loaded(flat_file<int>("<i4", {0, 7}), uint_type)) == std::vector{0U, 7U});
    CHECK(scalars<int>(loaded(flat_file<double>("<f8", {-7}), int_type)) == std::vector{-7});
}

TEST_CASE("a number that would change is refused") {
    const auto [file, element, number] = GENERATE(table<std::string, isa::ElementType, std::string>({
        {flat_file<int>("<i4", {1, -1}), uint_type, "-1 at index 1"},
        {flat_file<std::uint8_t>("|u1", {200}), char_type, "200"},
        {flat_file<unsigned>("<u4", {1U << 31U}), int_type, "2147483648"},
        {flat_file<std::int64_t>("<i8", {-2147483649}), int_type, "-2147483649"},
        {flat_file<std::int64_t>("<i8", {(1 << 24) + 1}), float_type, "16777217"},
        {flat_file<double>("<f8", {0.1}), float_type, "0.1"},
        {flat_file<double>("<f8", {1e39}), float_type, "1e+39"},
        {flat_file<float>("<f4", {2049}), half_type, "2049"},
        {flat_file<double>("<f8", {0.5}), int_type, "0.5"},
        {flat_file<double>("<f8", {NAN}), int_type, "nan"},
    }));
    CHECK_THROWS_WITH(loaded(file, element), ContainsSubstring(number) && ContainsSubstring("astype"));
}

TEST_CASE("bits of an unknown type are never converted") {
    isa::ElementType words = uint_type;
    words.is_opaque = true;
    CHECK(scalars<int>(loaded(flat_file<int>("<i4", {-1}), words)) == std::vector{-1});
    CHECK_THROWS_WITH(loaded(flat_file<float>("<f4", {1}), words), ContainsSubstring("view('uint32')"));
}

TEST_CASE("big-endian and Fortran-order files give the same numbers") {
    CHECK(scalars<int>(loaded(npy_file("'>i2'", "(2,)", "\x01\x02\xff\xfe"), int_type)) ==
          std::vector{258, -2});
    CHECK(scalars<char>(loaded(npy_file("[('tag', '|u1'), ('weight', '>f4')]", "(1,)", "tzyxw"),
                               tagged_type))[4] == 'w');
    CHECK(bytes_of(loaded(npy_file("'|i1'", "(2, 3, 2)", "agciekbhdjfl", "True"), char_type)) ==
          "abcdefghijkl");
}

TEST_CASE("an element never straddles the array's rows") {
    const isa::ElementType uchar4_type = isa::element_type(isa::Type::i8, true, 4);
    const auto load = [&](const std::string& shape) {
        return loaded(npy_file("'|u1'", shape, std::string(24, 'x')), uchar4_type).size();
    };
    for (const std::string shape : {"(24,)", "(24, 1)", "(6, 4)", "(3, 8)", "(6, 2, 2)"}) {
        CHECK(load(shape) == 24);
    }
    for (const std::string shape : {"(8, 3)", "(2, 4, 3)", "(12, 2)", "(4, 6)"}) {
        CHECK_THROWS_WITH(load(shape), ContainsSubstring("(N, 4)"));
    }
}

TEST_CASE("a field is not given to a member of another name") {
    isa::ElementType point = float2_type;
    point.member_names =
        GENERATE(std::vector<isa::MemberName>{}, std::vector<isa::MemberName>{{"x", 0}, {"y", 4}});
    const auto load = [&](const std::string& first, const std::string& second) {
        return loaded(npy_file("[('" + first + "', '<f4'), ('" + second + "', '<f4')]", "(1,)", "12345678"),
                      point);
    };
    CHECK(bytes_of(load("x", "y")) == "12345678");
    CHECK(bytes_of(load("f0", "f1")) == "12345678");
    CHECK_THROWS_WITH(load("y", "x"), ContainsSubstring("the kernel's order"));
    CHECK_THROWS_WITH(load("y", "height"), ContainsSubstring("'y' is number 1"));
}

TEST_CASE("a file that is cut short anywhere is refused") {
    const std::string file = saved(std::vector<std::byte>(8), int_type);
    for (std::size_t size = 0; size < file.size(); ++size) {
        CHECK_THROWS_AS(loaded(file.substr(0, size), int_type), Error);
    }
}

} // namespace
} // namespace stagesim::tests
