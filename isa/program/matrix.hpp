#pragma once

#include "isa/program/number_format.hpp"
#include "isa/program/type.hpp"

#include <compare>
#include <string>

// The matrices of tensor cores, which lie spread over the lanes of a warp.
//
// A fragment is made of core matrices of 8 rows, one for each register. Four neighbouring lanes hold a row,
// so a row is 16 bytes, or four doubles. In A the registers go down the rows first, and then along k. In B
// they go along k, and a row is a column of B. In the sums each lane holds two neighbouring columns of a core
// matrix, and the core matrices go down first, and then along n.
namespace stagesim::isa {

inline constexpr unsigned warp_lanes = 32;
inline constexpr unsigned warpgroup_warps = 4;
inline constexpr unsigned warpgroup_items = warpgroup_warps * warp_lanes;
inline constexpr unsigned core_rows = 8;
inline constexpr unsigned core_row_bytes = 16;
inline constexpr unsigned lanes_of_core_row = warp_lanes / core_rows;

/// Sums += A times B, where A is m by k and B is k by n.
struct MatrixProduct {
    /// The rows of a warpgroup's product. Each of its warps makes a quarter of them.
    static constexpr unsigned warpgroup_rows = 64;
    static constexpr unsigned most_warp_rows = warpgroup_rows / warpgroup_warps;
    static constexpr unsigned most_columns = 256;
    static constexpr unsigned most_depth = 64;

    std::uint16_t m = 0;
    std::uint16_t n = 0;
    std::uint16_t k = 0;
    NumberFormat a = NumberFormat::f16;
    NumberFormat b = NumberFormat::f16;
    NumberFormat sum = NumberFormat::f32;
    /// Integer sums stop at the ends of their range.
    bool saturates = false;
    /// The product is subtracted.
    bool negates = false;
    /// In local memory, the operand's neighbouring numbers lie along m or n, and not along k.
    bool transposes_a = false;
    bool transposes_b = false;

    constexpr bool is_of_warpgroup() const { return m == warpgroup_rows; }
    constexpr unsigned warp_rows() const { return is_of_warpgroup() ? most_warp_rows : m; }

    /// The types of the registers. Numbers of less than 32 bits are packed into words.
    constexpr Type operand_type() const { return a == NumberFormat::f64 ? Type::f64 : Type::i32; }
    constexpr Type sum_type() const {
        if (sum == NumberFormat::f64) {
            return Type::f64;
        }
        return sum == NumberFormat::f32 ? Type::f32 : Type::i32;
    }

    /// How many numbers along k a core matrix has.
    constexpr unsigned core_depth() const {
        return lanes_of_core_row * bits_of(operand_type()) / info(a).bits;
    }
    /// How many registers of each lane the fragments take.
    constexpr unsigned a_registers() const { return warp_rows() / core_rows * b_registers(); }
    constexpr unsigned b_registers() const { return k / core_depth(); }
    constexpr unsigned sum_registers() const {
        return warp_rows() * n * info(sum).bits / (warp_lanes * bits_of(sum_type()));
    }

    auto operator<=>(const MatrixProduct&) const = default;
};

/// The compute capability of the first cards that have the product, times ten; 0 if none has.
unsigned first_target(const MatrixProduct& product);

/// The instruction with all its qualifiers: "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32".
std::string ptx_spelling(const MatrixProduct& product);

/// Where an operand of a warpgroup's product lies in local memory: PTX's matrix descriptor, taken apart.
struct MatrixDescriptor {
    explicit MatrixDescriptor(std::uint64_t bits);

    /// The address in local memory of 16 bytes of the operand. They are the `piece`-th of a line, which is a
    /// row of A or a column of B. If the operand is transposed, a line has one k instead.
    std::uint32_t address_of(unsigned line, unsigned piece, bool is_transposed) const;

    std::uint32_t start = 0;
    std::uint32_t leading_bytes = 0;
    std::uint32_t stride_bytes = 0;
    std::uint32_t base_offset = 0;
    /// 32, 64 or 128, or 0 without a swizzle.
    std::uint32_t swizzle_bytes = 0;
};

/// Moves a piece of 16 bytes within its span of `swizzle_bytes`, as tensor copies and descriptors do.
constexpr std::uint64_t swizzled(std::uint64_t address, unsigned swizzle_bytes, unsigned base_offset = 0) {
    constexpr unsigned bank_row_bytes = 128;
    const unsigned pieces = swizzle_bytes / core_row_bytes;
    return pieces == 0 ? address
                       : address ^ ((address / bank_row_bytes - base_offset) & (pieces - 1)) * core_row_bytes;
}

} // namespace stagesim::isa
