// Each shape against a product of small integers, which every format holds exactly. The layouts are those of
// PTX's manual.
#include "tests/tensor/both_ways.hpp"

#include <bit>
#include <cstring>
#include <numeric>
#include <random>

namespace stagesim::tensor_test {
namespace {

using namespace dsl;

constexpr unsigned warp = 32;
constexpr unsigned word_bits = 32;
constexpr unsigned piece_bytes = 16;

struct Format {
    Number number;
    unsigned bits;
    /// 0 for an integer.
    unsigned exponent_bits = 0;
    bool is_unsigned = false;

    unsigned per_register() const { return std::max(word_bits / bits, 1U); }

    std::uint64_t encode(int value) const {
        const auto low_bits = [](std::uint64_t word, unsigned count) {
            return word & ~(~0ULL << count);
        };
        if (exponent_bits == 0 || value == 0) {
            return value == 0 ? 0 : low_bits(value, bits);
        }
        const std::uint64_t magnitude = std::abs(value);
        const std::uint64_t exponent = std::bit_width(magnitude) - 1;
        const std::uint64_t bias = (1U << (exponent_bits - 1)) - 1;
        const unsigned fraction_bits = bits - 1 - exponent_bits;
        const std::uint64_t sign = value < 0 ? 1 : 0;
        return sign << (bits - 1) | (exponent + bias) << fraction_bits |
               low_bits(magnitude << fraction_bits >> exponent, fraction_bits);
    }
};

constexpr Format s4{Number::s4, 4};
constexpr Format u4{Number::u4, 4, 0, true};
constexpr Format s8{Number::s8, 8};
constexpr Format u8{Number::u8, 8, 0, true};
constexpr Format s32{Number::s32, 32};
constexpr Format e4m3{Number::e4m3, 8, 4};
constexpr Format e5m2{Number::e5m2, 8, 5};
constexpr Format f16{Number::f16, 16, 5};
constexpr Format bf16{Number::bf16, 16, 8};
constexpr Format tf32{Number::tf32, 32, 8};
constexpr Format f32{Number::f32, 32, 8};
constexpr Format f64{Number::f64, 64, 11};

using Matrix = std::vector<std::vector<int>>;
/// Register r of lane l is element `r * lanes + l`.
using Registers = std::vector<std::uint64_t>;

Matrix random_matrix(unsigned rows, unsigned columns, const Format& format, unsigned seed) {
    std::mt19937 random(seed);
    Matrix matrix(rows, std::vector<int>(columns));
    for (std::vector<int>& row : matrix) {
        std::ranges::generate(row,
                              [&] { return static_cast<int>(random() % 7) - (format.is_unsigned ? 0 : 3); });
    }
    return matrix;
}

/// Four lanes hold `run` neighbours each of a row. The next runs lie 8 rows down, and then further along.
Registers fragments_of(const Matrix& matrix, const Format& format, unsigned run) {
    const unsigned rows = matrix.size();
    const unsigned warp_rows = std::min(rows, 16U);
    const unsigned lanes = rows / warp_rows * warp;
    const unsigned numbers = rows * matrix[0].size() / lanes;
    Registers registers(std::size_t{numbers} / format.per_register() * lanes);
    for (unsigned lane = 0; lane < lanes; ++lane) {
        for (unsigned index = 0; index < numbers; ++index) {
            const unsigned row = lane / warp * warp_rows + lane % warp / 4 + index / run * 8 % warp_rows;
            const unsigned column = index / run * 8 / warp_rows * 4 * run + lane % 4 * run + index % run;
            registers[index / format.per_register() * lanes + lane] |=
                format.encode(matrix[row][column]) << (index % format.per_register() * format.bits);
        }
    }
    return registers;
}

struct Problem {
    Problem(std::uint16_t m, std::uint16_t n, std::uint16_t k, Format of_a, Format of_b, Format of_sums)
        : product{m, n, k, of_a.number, of_b.number, of_sums.number}, of_a(of_a), of_b(of_b),
          of_sums(of_sums), a(random_matrix(m, k, of_a, 1)), columns_of_b(random_matrix(n, k, of_b, 2)),
          sums(random_matrix(m, n, of_sums, 3)) {}

    Registers sums_before() const { return fragments_of(sums, of_sums, 2); }

    Registers sums_after() const {
        Matrix result = sums;
        for (unsigned row = 0; row < product.m; ++row) {
            for (unsigned column = 0; column < product.n; ++column) {
                const int dot =
                    std::inner_product(a[row].begin(), a[row].end(), columns_of_b[column].begin(), 0);
                result[row][column] += product.negates ? -dot : dot;
            }
        }
        return fragments_of(result, of_sums, 2);
    }

    MatrixProduct product;
    Format of_a;
    Format of_b;
    Format of_sums;
    Matrix a;
    Matrix columns_of_b;
    Matrix sums;
};

template <class T>
Fragment<T> load_fragment(const Pointer<const ulong>& registers, std::size_t count, unsigned lanes) {
    const Fragment<T> fragment(count / lanes);
    for (unsigned index = 0; index < fragment.size(); ++index) {
        fragment[index] = *pointer_cast<T>(registers + index * lanes + local_id(0));
    }
    return fragment;
}

template <class T>
void store_fragment(const Pointer<ulong>& registers, const Fragment<T>& fragment, unsigned lanes) {
    for (unsigned index = 0; index < fragment.size(); ++index) {
        *pointer_cast<T>(registers + index * lanes + local_id(0)) = fragment[index];
    }
}

template <class Sum, class T = uint>
void check_warp_product(const Problem& problem) {
    INFO("m" << problem.product.m << "k" << problem.product.k << " of " << problem.of_a.bits << " bits");
    Registers of_a = fragments_of(problem.a, problem.of_a, problem.of_a.per_register());
    Registers of_b = fragments_of(problem.columns_of_b, problem.of_b, problem.of_b.per_register());
    const Registers before = problem.sums_before();
    const Kernel kernel =
        record("product", "a, b, out", [&](Global<const ulong> a, Global<const ulong> b, Global<ulong> out) {
            use_cuda_rules();
            const Fragment<Sum> sums = load_fragment<Sum>(out, before.size(), warp);
            const Fragment<T> left = load_fragment<T>(a, of_a.size(), warp);
            const Fragment<T> right = load_fragment<T>(b, of_b.size(), warp);
            multiply_matrices(problem.product, sums, left, right);
            store_fragment(out, sums, warp);
        });
    check_both_ways(kernel, Launch::grid({1}, {warp}), {{"a", of_a}, {"b", of_b}}, before,
                    problem.sums_after());
}

/// A matrix in local memory, whose rows run along k.
struct Tile {
    static constexpr unsigned bytes = 32 * 1024;

    Tile(const Matrix& matrix, const Format& format, unsigned span, bool is_transposed)
        : leading_bytes(is_transposed && span > piece_bytes ? 16 * span : 8 * piece_bytes),
          stride_bytes(span > piece_bytes ? 8 * span : 16 * piece_bytes) {
        const unsigned size = format.bits / 8;
        for (unsigned row = 0; row < matrix.size(); ++row) {
            for (unsigned depth = 0; depth < matrix[row].size(); ++depth) {
                const unsigned line = is_transposed ? depth : row;
                const unsigned byte = (is_transposed ? row : depth) * size;
                const bool lines_lead = is_transposed && span == piece_bytes;
                unsigned place = line % 8 * span + line / 8 * (lines_lead ? leading_bytes : stride_bytes) +
                                 byte % span + byte / span * (lines_lead ? stride_bytes : leading_bytes);
                place ^= place / 128 % (span / piece_bytes) * piece_bytes;
                const std::uint64_t bits = format.encode(matrix[row][depth]);
                std::memcpy(std::as_writable_bytes(std::span(words)).subspan(place).data(), &bits, size);
            }
        }
    }

    unsigned leading_bytes;
    unsigned stride_bytes;
    std::vector<std::uint64_t> words = std::vector<std::uint64_t>(bytes / sizeof(std::uint64_t));
};

enum class PlaceOfA : std::uint8_t { local_memory, registers };

/// A span of 16 bytes has no swizzle.
template <class Sum>
void check_warpgroup_product(const Problem& problem, unsigned span, PlaceOfA place = PlaceOfA::local_memory) {
    INFO("n" << problem.product.n << "k" << problem.product.k << " in spans of " << span);
    constexpr unsigned lanes = 4 * warp;
    const Swizzle swizzle = std::map<unsigned, Swizzle>{
        {16, Swizzle::none},
        {32, Swizzle::of_32},
        {64, Swizzle::of_64},
        {128, Swizzle::of_128}}.at(span);
    Tile left(problem.a, problem.of_a, span, problem.product.transposes_a);
    Tile right(problem.columns_of_b, problem.of_b, span, problem.product.transposes_b);
    Registers of_a = fragments_of(problem.a, problem.of_a, problem.of_a.per_register());
    const Registers before = problem.sums_before();
    const auto body = [&](Global<const ulong> a, Global<const ulong> b, Global<const ulong> fragments,
                          Global<ulong> out) {
        use_cuda_rules();
        const int words = static_cast<int>(left.words.size());
        Local<ulong> tiles("tiles", sized_by_launch);
        For(word, local_id(0), words, lanes) {
            tiles[word] = a[word];
            tiles[words + word] = b[word];
        }
        fence_proxy_async();
        barrier();
        const Fragment<Sum> sums = load_fragment<Sum>(out, before.size(), lanes);
        const Fragment<uint> rows = load_fragment<uint>(fragments, of_a.size(), lanes);
        auto columns = matrix_descriptor(tiles + words, right.leading_bytes, right.stride_bytes, swizzle);
        warpgroup_fence();
        if (place == PlaceOfA::registers) {
            warpgroup_multiply(problem.product, sums, rows, columns);
        } else {
            auto tile = matrix_descriptor(tiles, left.leading_bytes, left.stride_bytes, swizzle);
            warpgroup_multiply(problem.product, sums, tile, columns);
        }
        warpgroup_commit();
        warpgroup_wait();
        store_fragment(out, sums, lanes);
    };
    check_both_ways(record("product", "a, b, fragments, out", body),
                    Launch::grid({1}, {lanes}, std::uint64_t{2} * Tile::bytes),
                    {{"a", left.words}, {"b", right.words}, {"fragments", of_a}}, before,
                    problem.sums_after());
}

} // namespace

TEST_CASE("each shape of mma.sync gives the exact product") {
    for (const std::uint16_t k : {8, 16}) {
        check_warp_product<float>({16, 8, k, f16, f16, f32});
        check_warp_product<uint>({16, 8, k, f16, f16, f16});
        check_warp_product<float>({16, 8, k, bf16, bf16, f32});
    }
    for (const std::uint16_t k : {4, 8}) {
        check_warp_product<float>({16, 8, k, tf32, tf32, f32});
    }
    for (const std::uint16_t k : {16, 32}) {
        check_warp_product<float>({16, 8, k, e4m3, e5m2, f32});
        check_warp_product<uint>({16, 8, k, e5m2, e4m3, f16});
        check_warp_product<int>({16, 8, k, s8, u8, s32});
    }
    for (const std::uint16_t k : {32, 64}) {
        check_warp_product<int>({16, 8, k, u4, s4, s32});
    }
    for (const std::uint16_t k : {4, 8, 16}) {
        check_warp_product<double, double>({16, 8, k, f64, f64, f64});
    }
    check_warp_product<int>({8, 8, 16, u8, s8, s32});
    check_warp_product<int>({8, 8, 32, s4, s4, s32});
    check_warp_product<double, double>({8, 8, 4, f64, f64, f64});
}

TEST_CASE("wgmma gives the exact product in each format") {
    check_warpgroup_product<float>({64, 256, 16, f16, f16, f32}, 128);
    check_warpgroup_product<uint>({64, 40, 16, f16, f16, f16}, 64);
    check_warpgroup_product<float>({64, 8, 16, bf16, bf16, f32}, 32, PlaceOfA::registers);
    check_warpgroup_product<float>({64, 24, 8, tf32, tf32, f32}, 16, PlaceOfA::registers);
    check_warpgroup_product<float>({64, 16, 32, e4m3, e5m2, f32}, 128);
    check_warpgroup_product<int>({64, 48, 32, s8, u8, s32}, 16, PlaceOfA::registers);
}

TEST_CASE("wgmma reads transposed tiles with each swizzle") {
    Problem problem(64, 128, 16, f16, f16, f32);
    problem.product.transposes_a = problem.product.transposes_b = problem.product.negates = true;
    check_warpgroup_product<float>(problem, GENERATE(16, 32, 64, 128));
}

TEST_CASE("ldmatrix, stmatrix and movmatrix agree on what a transposition is") {
    constexpr int numbers = 4 * 8 * 8;
    std::vector<std::uint16_t> plain(numbers);
    std::iota(plain.begin(), plain.end(), 0);
    std::vector<std::uint16_t> transposed(numbers);
    for (int index = 0; index < numbers; ++index) {
        transposed[index] = index / 64 * 64 + index % 8 * 8 + index / 8 % 8;
    }
    const int step = GENERATE(0, 1, 2);
    const Kernel kernel = record("turn", "out", [&](Global<ushort> out) {
        use_cuda_rules();
        Local<uint4> rows("rows", warp);
        auto lane = local_id(0);
        rows[lane] = pointer_cast<uint4>(out)[lane];
        wavefront_barrier();
        const Fragment<uint> matrices(4);
        load_matrices(matrices, rows + lane, step == 0 ? Transpose::yes : Transpose::no);
        for (unsigned index = 0; index < matrices.size() && step == 1; ++index) {
            matrices[index] = transpose_matrix(matrices[index]);
        }
        wavefront_barrier();
        store_matrices(rows + lane, matrices, step == 2 ? Transpose::yes : Transpose::no);
        wavefront_barrier();
        pointer_cast<uint4>(out)[lane] = rows[lane];
    });
    check_both_ways(kernel, Launch::grid({1}, {warp}), {}, plain, transposed);
}

} // namespace stagesim::tensor_test
