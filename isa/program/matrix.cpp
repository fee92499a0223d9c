#include "isa/program/matrix.hpp"

#include "isa/program/compute_capability.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::isa {
namespace {

/// A shape of `mma.sync`, whose n is always 8.
struct WarpShape {
    NumberFormat operands;
    unsigned m;
    unsigned k;
    unsigned first_target;
};

constexpr auto warp_shapes = [] {
    using enum NumberFormat;
    using namespace capability;
    return std::to_array<WarpShape>({
        {f16, 16, 8, turing},
        {f16, 16, 16, ampere},
        {bf16, 16, 8, ampere},
        {bf16, 16, 16, ampere},
        {tf32, 16, 4, ampere},
        {tf32, 16, 8, ampere},
        {e4m3, 16, 16, ada},
        {e4m3, 16, 32, ada},
        {s8, 8, 16, turing},
        {s8, 16, 16, ampere},
        {s8, 16, 32, ampere},
        {s4, 8, 32, turing},
        {s4, 16, 32, ampere},
        {s4, 16, 64, ampere},
        {f64, 8, 4, ampere},
        {f64, 16, 4, hopper},
        {f64, 16, 8, hopper},
        {f64, 16, 16, hopper},
    });
}();

/// One format stands for all that A and B may mix.
NumberFormat family_of(NumberFormat format) {
    switch (format) {
    case NumberFormat::u4:
        return NumberFormat::s4;
    case NumberFormat::u8:
        return NumberFormat::s8;
    case NumberFormat::e5m2:
        return NumberFormat::e4m3;
    default:
        return format;
    }
}

bool can_sum_in(NumberFormat operands, NumberFormat sum) {
    using enum NumberFormat;
    switch (operands) {
    case s4:
    case s8:
        return sum == s32;
    case e4m3:
    case f16:
        return sum == f16 || sum == f32;
    case bf16:
    case tf32:
        return sum == f32;
    default:
        return operands == f64 && sum == f64;
    }
}

bool is_warpgroup_shape(const MatrixProduct& product) {
    constexpr unsigned depth_bits = 256;
    constexpr unsigned most_odd_integer_columns = 24;
    const unsigned bits = info(product.a).bits;
    const bool needs_wide_steps = !is_float(product.a) && product.n > most_odd_integer_columns;
    const bool transposes = product.transposes_a || product.transposes_b;
    return bits >= 8 && bits <= 32 && product.k * bits == depth_bits && product.n != 0 &&
           product.n <= MatrixProduct::most_columns &&
           product.n % (needs_wide_steps ? 2 * core_rows : core_rows) == 0 && (!transposes || bits == 16) &&
           (!product.negates || is_float(product.a));
}

} // namespace

unsigned first_target(const MatrixProduct& product) {
    const NumberFormat operands = family_of(product.a);
    if (operands != family_of(product.b) || !can_sum_in(operands, product.sum) ||
        (product.saturates && is_float(product.sum))) {
        return 0;
    }
    if (product.is_of_warpgroup()) {
        return is_warpgroup_shape(product) ? capability::hopper : 0;
    }
    const auto* const shape = std::ranges::find_if(warp_shapes, [&](const WarpShape& each) {
        return each.operands == operands && each.m == product.m && each.k == product.k;
    });
    const bool is_plain = !product.negates && !product.transposes_a && !product.transposes_b;
    return shape != warp_shapes.end() && product.n == core_rows && is_plain ? shape->first_target : 0;
}

std::string ptx_spelling(const MatrixProduct& product) {
    const std::string shape = fmt::format("m{}n{}k{}", product.m, product.n, product.k);
    const std::string formats =
        fmt::format("{}{}.{}.{}", product.saturates ? "satfinite." : "", info(product.sum).name,
                    info(product.a).name, info(product.b).name);
    if (product.is_of_warpgroup()) {
        return fmt::format("wgmma.mma_async.sync.aligned.{}.{}", shape, formats);
    }
    return fmt::format("mma.sync.aligned.{}.row.col.{}.{}", shape, formats, info(product.sum).name);
}

MatrixDescriptor::MatrixDescriptor(std::uint64_t bits) {
    const auto field = [&](unsigned first, unsigned width) {
        return static_cast<std::uint32_t>(bits >> first) & ((1U << width) - 1);
    };
    // The places and widths of the fields are PTX's. Addresses and distances count pieces of 16 bytes.
    constexpr std::array<std::uint32_t, 4> swizzles{0, 128, 64, 32};
    start = field(0, 14) * core_row_bytes;
    leading_bytes = field(16, 14) * core_row_bytes;
    stride_bytes = field(32, 14) * core_row_bytes;
    base_offset = field(49, 3);
    swizzle_bytes = swizzles[field(62, 2)];
}

std::uint32_t MatrixDescriptor::address_of(unsigned line, unsigned piece, bool is_transposed) const {
    const unsigned core = line / core_rows;
    const unsigned row = line % core_rows;
    if (swizzle_bytes == 0) {
        // The leading distance goes along k, and the stride along m or n.
        const unsigned along_k = is_transposed ? core : piece;
        const unsigned across = is_transposed ? piece : core;
        return start + along_k * leading_bytes + across * stride_bytes + row * core_row_bytes;
    }
    // A span that is not transposed holds all of k, so only a transposed line goes on in further spans.
    const unsigned pieces = swizzle_bytes / core_row_bytes;
    const std::uint32_t in_line = piece / pieces * leading_bytes + piece % pieces * core_row_bytes;
    return swizzled(start + core * stride_bytes + row * swizzle_bytes + in_line, swizzle_bytes, base_offset);
}

} // namespace stagesim::isa
