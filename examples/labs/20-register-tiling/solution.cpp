#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int SIDE = 4;
constexpr int tile_side = 32;
constexpr int items = tile_side / SIDE;

STAGESIM_KERNEL(multiply, Global<const float> a, Global<const float> b, Global<float> out, Value<int> n) {
    Local<float, 2> a_tile("a_tile", tile_side, tile_side + 1);
    Local<float, 2> b_tile("b_tile", tile_side, tile_side);
    auto x = local_id(0);
    auto y = local_id(1);
    auto left = group_id(0) * tile_side;
    auto top = group_id(1) * tile_side;

    Var<float> sums[SIDE][SIDE] = {};
    For(first, 0, n, tile_side) {
        For(row, y, tile_side, items) {
            For(column, x, tile_side, items) {
                a_tile[row][column] = a[(top + row) * n + first + column];
                b_tile[row][column] = b[(first + row) * n + left + column];
            }
        }
        barrier();
        For(k, 0, tile_side) {
            Var<float> from_a[SIDE];
            Var<float> from_b[SIDE];
            for (int i = 0; i < SIDE; ++i) {
                from_a[i] = a_tile[y + i * items][k];
                from_b[i] = b_tile[k][x + i * items];
            }
            for (int i = 0; i < SIDE; ++i) {
                for (int j = 0; j < SIDE; ++j) {
                    sums[i][j] += from_a[i] * from_b[j];
                }
            }
        }
        barrier();
    }
    for (int i = 0; i < SIDE; ++i) {
        for (int j = 0; j < SIDE; ++j) {
            out[(top + y + i * items) * n + left + x + j * items] = sums[i][j];
        }
    }
}
