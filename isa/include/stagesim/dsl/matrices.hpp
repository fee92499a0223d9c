#pragma once

#include <stagesim/dsl/arrays.hpp>
#include <stagesim/dsl/math.hpp>

#include <memory>
#include <vector>

// Tensor cores. All lanes of a warp make each of these calls together.
namespace stagesim::dsl {

/// A lane's registers of a matrix, laid out as in PTX. Numbers of less than 32 bits, and tf32, lie in `uint`.
/// A copy of a Fragment names the same registers.
template <class T>
class Fragment {
public:
    /// The registers start unwritten.
    explicit Fragment(unsigned registers, detail::Where where = detail::Where::current()) {
        while (size() < registers) {
            registers_.push_back(std::make_shared<Var<T>>(where));
        }
    }

    Fragment(unsigned registers, T initial, detail::Where where = detail::Where::current()) {
        while (size() < registers) {
            registers_.push_back(std::make_shared<Var<T>>(initial, where));
        }
    }

    unsigned size() const { return registers_.size(); }
    Var<T>& operator[](unsigned index) const { return *registers_.at(index); }

    /// `count` of the registers, from `first` on.
    Fragment part(unsigned first, unsigned count) const {
        Fragment some(0);
        while (some.size() < count) {
            some.registers_.push_back(registers_.at(first + some.size()));
        }
        return some;
    }

private:
    std::vector<std::shared_ptr<Var<T>>> registers_;
};

enum class Transpose : std::uint8_t { no, yes };

namespace detail {

template <class T>
std::vector<Input> followed_by(std::vector<Input> inputs, const Fragment<T>& fragment, Where where) {
    for (unsigned index = 0; index < fragment.size(); ++index) {
        inputs.push_back(input(fragment[index], where));
    }
    return inputs;
}

} // namespace detail

/// `ldmatrix`: loads one matrix of 8 rows of 16 bytes for each register. Lanes 8m to 8m + 7 give the rows of
/// matrix m.
template <detail::PointerValue P>
void load_matrices(const Fragment<uint>& fragment, P&& row, Transpose transpose = Transpose::no,
                   detail::Where where = detail::Where::current()) {
    const detail::Input address[] = {detail::input(std::forward<P>(row), where)};
    detail::perform_into("matrix_load", detail::followed_by({}, fragment, where), address, where,
                         {.space = Space::local, .is_transposed = transpose == Transpose::yes});
}

/// `stmatrix`, which takes its rows in the same way.
template <detail::PointerValue P>
void store_matrices(P&& row, const Fragment<uint>& fragment, Transpose transpose = Transpose::no,
                    detail::Where where = detail::Where::current()) {
    detail::require_writable<P>();
    detail::perform_into("matrix_store", {},
                         detail::followed_by({detail::input(std::forward<P>(row), where)}, fragment, where),
                         where, {.space = Space::local, .is_transposed = transpose == Transpose::yes});
}

/// `movmatrix`: transposes a matrix of 8 by 8 halves.
inline Value<uint> transpose_matrix(const detail::As<uint>& matrix) {
    return Value<uint>(detail::emit("matrix_transpose", detail::type_of<uint>, {matrix}, matrix.where));
}

/// `mma.sync`: adds A times B to the sums.
template <class Sum, class T>
void multiply_matrices(const MatrixProduct& product, const Fragment<Sum>& sums, const Fragment<T>& a,
                       const Fragment<T>& b, detail::Where where = detail::Where::current()) {
    const std::vector<detail::Input> factors =
        detail::followed_by(detail::followed_by({}, a, where), b, where);
    detail::perform_into("matrix_multiply", detail::followed_by({}, sums, where),
                         detail::followed_by(factors, sums, where), where, {.product = product});
}

/// The bytes within which a tile's pieces of 16 bytes change places.
enum class Swizzle : std::uint8_t { none, of_128, of_64, of_32 };

/// Says where a tile for `warpgroup_multiply` lies. A core matrix has 8 rows: the next along k starts
/// `leading_bytes` later, unless the tile is swizzled, and the next along m or n `stride_bytes` later.
template <detail::PointerValue P>
Value<ulong> matrix_descriptor(P&& tile, unsigned leading_bytes, unsigned stride_bytes,
                               Swizzle swizzle = Swizzle::none,
                               detail::Where where = detail::Where::current()) {
    // The places of the fields are PTX's. Addresses and distances count pieces of 16 bytes.
    constexpr ulong address_bits = 0x3ffff;
    constexpr unsigned piece_shift = 4;
    const ulong fields = ulong{leading_bytes >> piece_shift} << 16U |
                         ulong{stride_bytes >> piece_shift} << 32U | static_cast<ulong>(swizzle) << 62U;
    constexpr detail::Type type = detail::type_of<ulong>;
    const auto apply = [&](std::string_view operation, detail::Handle left, ulong right) {
        return detail::compute(operation, {detail::chained(left, type, where), detail::input(right, where)},
                               where);
    };
    const detail::Handle address = detail::reinterpret(detail::input(std::forward<P>(tile), where), type);
    return Value<ulong>(
        apply("bit_or", apply("shift_right", apply("bit_and", address, address_bits), piece_shift), fields));
}

/// `wgmma.mma_async`: four warps start to add A times B to the sums. Unless it `adds`, the product replaces
/// them.
template <class Sum>
void warpgroup_multiply(const MatrixProduct& product, const Fragment<Sum>& sums, const detail::As<ulong>& a,
                        const detail::As<ulong>& b, const detail::As<bool>& adds = true) {
    detail::perform_into("warpgroup_multiply", detail::followed_by({}, sums, b.where),
                         detail::followed_by({adds, b, a}, sums, b.where), b.where, {.product = product});
}

/// The same, with each warp's 16 rows of A in registers.
template <class Sum>
void warpgroup_multiply(const MatrixProduct& product, const Fragment<Sum>& sums, const Fragment<uint>& a,
                        const detail::As<ulong>& b, const detail::As<bool>& adds = true) {
    const std::vector<detail::Input> factors = detail::followed_by({adds, b}, a, b.where);
    detail::perform_into("warpgroup_multiply", detail::followed_by({}, sums, b.where),
                         detail::followed_by(factors, sums, b.where), b.where, {.product = product});
}

/// Hands the registers that were written so far over to the next products.
inline void warpgroup_fence(detail::Where where = detail::Where::current()) {
    detail::perform("warpgroup_fence", {}, where);
}

inline void warpgroup_commit(detail::Where where = detail::Where::current()) {
    detail::perform("warpgroup_commit", {}, where);
}

/// Waits until at most `pending` of the warpgroup's newest commit groups are incomplete.
inline void warpgroup_wait(unsigned pending = 0, detail::Where where = detail::Where::current()) {
    detail::perform("warpgroup_wait", {detail::input(pending, where)}, where);
}

/// `setmaxnreg.inc` and `.dec`: from here on, each work-item of the warpgroup has this many registers.
inline void raise_registers(unsigned registers, detail::Where where = detail::Where::current()) {
    detail::perform("set_registers", {detail::input(registers, where), detail::input(true, where)}, where);
}

inline void lower_registers(unsigned registers, detail::Where where = detail::Where::current()) {
    detail::perform("set_registers", {detail::input(registers, where), detail::input(false, where)}, where);
}

} // namespace stagesim::dsl
