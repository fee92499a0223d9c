#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int ITEMS = 128;
constexpr int rows = 48;
constexpr int batch = 8;
constexpr int window = 5;
constexpr int columns = ITEMS + window - 1;

STAGESIM_KERNEL(ridges, Global<const int> in, Global<int> out, Value<int> width) {
    Local<int, 2> tile("tile", batch, columns);
    auto item = local_id(0);
    auto left = group_id(0) * ITEMS;

    Var<int> sum = 0;
    For(first, 0, rows, batch) {
        For(row, 0, batch) {
            For(cell, item, columns, ITEMS) {
                tile[row][cell] = in[(first + row) * width + min(left + cell, width - 1)];
            }
        }
        barrier();
        For(row, 0, batch) {
            Var<int> largest = tile[row][item];
            for (int step = 1; step < window; ++step) {
                largest = max(largest, tile[row][item + step]);
            }
            sum += largest;
        }
        barrier();
    }
    If(left + item < width) {
        out[left + item] = sum;
    }
}
