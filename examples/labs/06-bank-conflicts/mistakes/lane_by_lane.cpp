#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int side = 32;
constexpr int rows_at_once = 8;

STAGESIM_KERNEL(transpose, Global<const int> in, Global<int> out, Value<int> width, Value<int> height) {
    Local<int, 2> tile("tile", side, side);
    auto x = local_id(0);
    auto left = group_id(0) * side;
    auto top = group_id(1) * side;

    for (int first = 0; first < side; first += rows_at_once) {
        auto y = first + local_id(1);
        If(left + x < width && top + y < height) {
            tile[y][x] = in[(top + y) * width + left + x];
        }
    }
    barrier();
    for (int first = 0; first < side; first += rows_at_once) {
        auto y = first + local_id(1);
        If(top + x < height && left + y < width) {
            Var<int> value = 0;
            For(lane, 0, side) {
                If(lane == x) {
                    value = tile[x][y];
                }
            }
            out[(left + y) * height + top + x] = value;
        }
    }
}
