// Right, with a barrier that orders nothing.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int side = 4;

STAGESIM_KERNEL(multiply, Global<const int> a, Global<const int> b, Global<int> out, Value<int> n) {
    Local<int, 2> tile_a("tile_a", side, side);
    Local<int, 2> tile_b("tile_b", side, side);
    auto x = local_id(0);
    auto y = local_id(1);
    auto column = global_id(0);
    auto row = global_id(1);

    Var<int> sum = 0;
    For(first, 0, n, side) {
        tile_a[y][x] = select(row < n && first + x < n, a[row * n + first + x], 0);
        barrier();
        tile_b[y][x] = select(first + y < n && column < n, b[(first + y) * n + column], 0);
        barrier();
        for (int k = 0; k < side; ++k) {
            sum += tile_a[y][k] * tile_b[k][x];
        }
        barrier();
    }
    If(row < n && column < n) {
        out[row * n + column] = sum;
    }
}
