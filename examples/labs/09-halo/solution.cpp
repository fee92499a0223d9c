#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int block = 16;
constexpr int items = block * block;
constexpr int radius = 3;
constexpr int taps = 2 * radius + 1;
constexpr int side = block + 2 * radius;

STAGESIM_KERNEL(box_filter, Global<const int> in, Global<int> out, Value<int> width, Value<int> height) {
    Local<int, 2> tile("tile", side, side);
    // The pixel that belongs in tile[0][0]. It may lie outside the image.
    auto left = group_id(0) * block - radius;
    auto top = group_id(1) * block - radius;

    auto item = local_id(1) * block + local_id(0);
    For(cell, item, side * side, items) {
        auto column = cell % side;
        auto row = cell / side;
        auto x = left + column;
        auto y = top + row;
        tile[row][column] = select(x >= 0 && x < width && y >= 0 && y < height, in[y * width + x], 0);
    }
    barrier();

    Var<int> sum = 0;
    for (int down = 0; down < taps; ++down) {
        for (int across = 0; across < taps; ++across) {
            sum += tile[local_id(1) + down][local_id(0) + across];
        }
    }
    auto out_x = global_id(0);
    auto out_y = global_id(1);
    If(out_x < width && out_y < height) {
        out[out_y * width + out_x] = sum;
    }
}
