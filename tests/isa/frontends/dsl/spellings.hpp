#pragma once

#include "isa/program/library_semantics.hpp"
#include "tests/isa/references.hpp"

#include <stagesim/dsl.hpp>

// The DSL's packed and rounded functions with their references, for its own tests and those of the export.
namespace stagesim::test::spellings {

using namespace stagesim::dsl;
using namespace references;
using Operand = Value<ulong>;

/// Where an exported function gives the same bits. Each includes those before it.
enum class Reach { cuda, imported_opencl, any_opencl };

struct Spelling {
    std::string name;
    std::function<Operand(Operand, Operand, Operand)> record;
    Reference reference;
    Reach reach = Reach::any_opencl;
};

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 2, ushort, std::conditional_t<sizeof(T) == 4, uint, ulong>>;

/// Gives `function` the operands' low bits as `T`, and takes a result of that type.
template <class T, class Function>
auto on(Function function) {
    return [=](const Operand& a, const Operand& b, const Operand& c) {
        const auto low = [](const Operand& bits) {
            return bit_cast<T>(cast<BitsOf<T>>(bits));
        };
        return cast<ulong>(bit_cast<BitsOf<T>>(function(low(a), low(b), low(c))));
    };
}

#define SPELLING(type, expression)                                                                           \
    #expression " of " #type,                                                                                \
        on<type>([=](auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c) { return expression; })

template <class Real>
void add_rounded(std::vector<Spelling>& all, Direction direction) {
    const Rounded rounded(static_cast<Rounding>(static_cast<int>(direction) + 1));
    const Directed<Real> directed{direction};
    // OpenCL's division and root need not be rounded correctly.
    const Reach reach = direction == Direction::nearest ? Reach::imported_opencl : Reach::cuda;
    all.insert(all.end(), {{SPELLING(Real, rounded.add(a, b)), directed["add"], reach},
                           {SPELLING(Real, rounded.subtract(a, b)), directed["sub"], reach},
                           {SPELLING(Real, rounded.multiply(a, b)), directed["mul"], reach},
                           {SPELLING(Real, rounded.divide(a, b)), directed["div"], reach},
                           {SPELLING(Real, rounded.sqrt(a)), directed["sqrt"], reach},
                           {SPELLING(Real, rounded.fma(a, b, c)), directed["fma"], reach}});
}

template <class Real>
void add_floats(std::vector<Spelling>& all) {
    for (const Direction direction : directions) {
        add_rounded<Real>(all, direction);
    }
    // The suite `program` tests these meanings.
    using namespace isa::semantics;
    const auto as = [](double (*meaning)(double)) {
        return on_reals<Real>([=](Real a, Real, Real) { return static_cast<Real>(meaning(a)); });
    };
    const auto normal = [](double a) {
        return std::erfc(-a / std::sqrt(2.0)) / 2;
    };
    const Reference unfused = on_reals<Real>([](Real a, Real b, Real c) { return a * b + c; });
    all.insert(all.end(), {{SPELLING(Real, sinpi(a)), as(sine_of_half_turns), Reach::imported_opencl},
                           {SPELLING(Real, cospi(a)), as(cosine_of_half_turns), Reach::imported_opencl},
                           {SPELLING(Real, erfinv(a)), as(inverse_erf), Reach::cuda},
                           {SPELLING(Real, erfcinv(a)), as(inverse_erfc), Reach::cuda},
                           {SPELLING(Real, normcdf(a)), as(normal), Reach::cuda},
                           {SPELLING(Real, Rounded(Rounding::standard).add(a * b, c)), unfused}});
}

/// Those that reach at least so far.
inline std::vector<Spelling> spellings(Reach reach = Reach::cuda) {
    std::vector<Spelling> all{
        {SPELLING(uint, funnel_shift_left(a, b, c)), funnel_shift(true)},
        {SPELLING(int, funnel_shift_right(a, b, c)), funnel_shift(false)},
        {SPELLING(uint, permute_bytes(a, b, c)), permutation()},
        {SPELLING(int, dot4(a, b, c)), dot_product(s8, s8)},
        {SPELLING(uint, dot4(a, b, c)), dot_product(u8, u8)},
        {SPELLING(int, dot4_mixed(a, b, c)), dot_product(s8, u8)},
        {SPELLING(int, dot2(a, b, c)), dot_product(s16, s8)},
        {SPELLING(uint, dot2(a, b, c)), dot_product(u16, u8)},
        {SPELLING(int, sad(a, b, c)), sum_of_distances(s32)},
        {SPELLING(uint, sad(a, b, c)), sum_of_distances(u32)},
        {SPELLING(uint, sad_bytes(a, b, c)), sum_of_distances(u8)},
        {SPELLING(int, byte_distances(a, b)), distances(u8)},
        {SPELLING(ushort, bfloat_fma(a, b, c)), lower_half_of(bfloats.each(short_fma))},
        {SPELLING(ushort2, bfloat_fma(a, b, c)), bfloats.each(short_fma)},
        {SPELLING(ushort2, bfloat_min(a, b)), bfloats.each(short_minimum)},
        {SPELLING(ushort2, bfloat_max(a, b)), bfloats.each(short_maximum)},
        {SPELLING(ushort2, to_bfloat(from_bfloat(a) * from_bfloat(b))), bfloats.each(short_product)},
        {SPELLING(float, cast<uint>(to_bfloat(a))), lower_half_of(bfloats.pair_of_floats())},
        {SPELLING(half2, fma(a, b, c)), halves.each(short_fma), Reach::imported_opencl},
    };
    add_floats<float>(all);
    add_floats<double>(all);
    std::erase_if(all, [&](const Spelling& spelling) { return spelling.reach < reach; });
    return all;
}

#undef SPELLING

/// A kernel's body, for any launch. `in` holds `all_operands()`, and `out` gets a row for each spelling.
inline void compute_all(const std::vector<Spelling>& all, Pointer<ulong> in, Pointer<ulong> out) {
    For(sample, global_id(0), static_cast<int>(sample_count), global_size(0)) {
        const Operand a = in[3 * sample];
        const Operand b = in[3 * sample + 1];
        const Operand c = in[3 * sample + 2];
        for (std::size_t row = 0; row < all.size(); ++row) {
            out[sample + static_cast<int>(row * sample_count)] = all[row].record(a, b, c);
        }
    }
}

inline void check_all(const std::vector<Spelling>& all, std::span<const Bits> out) {
    for (std::size_t row = 0; row < all.size(); ++row) {
        check_agreement(all[row].name + ", row " + std::to_string(row), all[row].reference,
                        out.subspan(row * sample_count));
    }
}

} // namespace stagesim::test::spellings
