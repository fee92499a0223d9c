#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int side = 64;
constexpr int items = 128;
constexpr int piece_halves = 8;
constexpr int row_pieces = side / piece_halves;

/// Where a piece of a row lies in its tile.
Value<int> place(Value<int> row, Value<int> piece) {
    return row * row_pieces + (piece ^ (row % 4));
}

STAGESIM_KERNEL(product, Global<const half> a, Global<const half> b, Global<float> out, Value<int> n,
                Value<int> depth) {
    Local<uint4> a_tile("a_tile", side * row_pieces);
    Local<uint4> b_tile("b_tile", side * row_pieces);
    auto lane = lane_id();
    // Each wavefront computes 16 rows.
    auto own_rows = local_id(0) / 32 * 16;

    const Fragment<float> sums(side * side / items, 0);
    For(first, 0, depth, side) {
        For(row, local_id(0) / row_pieces, side, items / row_pieces) {
            auto piece = local_id(0) % row_pieces;
            auto offset = row * depth + first + piece * piece_halves;
            a_tile[place(row, piece)] = *pointer_cast<uint4>(a + group_id(1) * side * depth + offset);
            b_tile[place(row, piece)] = *pointer_cast<uint4>(b + group_id(0) * side * depth + offset);
        }
        barrier();
        for (int piece = 0; piece < row_pieces; piece += 2) {
            // Each lane names one row of one of four 8x8 matrices.
            const Fragment<uint> from_a(4);
            load_matrices(from_a, a_tile + place(own_rows + lane % 16, piece + lane / 16));
            for (int column = 0; column < side; column += 8) {
                const Fragment<uint> from_b(2);
                load_matrices(from_b, b_tile + place(column + lane % 8, piece + lane / 8 % 2));
                multiply_matrices({.m = 16, .n = 8, .k = 16}, sums.part(column / 2, 4), from_a, from_b);
            }
        }
        barrier();
    }

    // For each 8 columns, a lane holds a pair of sums in one row, and a pair 8 rows further down.
    auto corner = out + (group_id(1) * side + own_rows + lane / 4) * n + group_id(0) * side + lane % 4 * 2;
    for (int sum = 0; sum < side * side / items; ++sum) {
        corner[sum / 2 % 2 * 8 * n + sum / 4 * 8 + sum % 2] = sums[sum];
    }
}
