#include "sim/inputs/npy.hpp"
#include "sim/inputs/patterns.hpp"
#include "tests/sim/inputs/signature.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/error.hpp>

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
    CHECK_THROWS_WITH(loaded(npy_file("'>f4'", "(12,)", data), float_type), ContainsSubstring("big-endian"));
    CHECK_THROWS_WITH(loaded(npy_file("'<f4'", "(3, 4)", data, "True"), float_type),
                      ContainsSubstring("Fortran"));
    CHECK_THROWS_WITH(loaded(npy_file("'<f4'", "(3, 4)", data), float3_type), ContainsSubstring("(N, 3)"));
    CHECK_THROWS_WITH(loaded(npy_file("'<f4'", "(12,)", data), tagged_type),
                      ContainsSubstring("not laid out like Tagged"));
    CHECK_THROWS_WITH(loaded(npy_file("'|O'", "(6,)", data), float_type),
                      ContainsSubstring("integers or floats"));
    CHECK_THROWS_WITH(loaded(npy_file("'<f4'", "(4611686018427387904, 4)", ""), float_type),
                      ContainsSubstring("not a whole"));
}

TEST_CASE("a file that is cut short anywhere is refused") {
    const std::string file = saved(std::vector<std::byte>(8), int_type);
    for (std::size_t size = 0; size < file.size(); ++size) {
        CHECK_THROWS_AS(loaded(file.substr(0, size), int_type), Error);
    }
}

} // namespace
} // namespace stagesim::tests
