#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int SIDE = 1;
constexpr int tile_side = 32;

STAGESIM_KERNEL(multiply, Global<const float> a, Global<const float> b, Global<float> out, Value<int> n) {
    Local<float, 2> a_tile("a_tile", tile_side, tile_side + 1);
    Local<float, 2> b_tile("b_tile", tile_side, tile_side);
    auto x = local_id(0);
    auto y = local_id(1);
    auto left = group_id(0) * tile_side;
    auto top = group_id(1) * tile_side;

    // TODO: compute SIDE by SIDE outputs.
    Var<float> sum = 0;
    For(first, 0, n, tile_side) {
        a_tile[y][x] = a[(top + y) * n + first + x];
        b_tile[y][x] = b[(first + y) * n + left + x];
        barrier();
        For(k, 0, tile_side) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        barrier();
    }
    out[(top + y) * n + left + x] = sum;
}
