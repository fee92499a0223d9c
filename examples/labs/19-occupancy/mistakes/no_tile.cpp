#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int ITEMS = 128;
constexpr int rows = 48;
constexpr int window = 5;

STAGESIM_KERNEL(ridges, Global<const int> in, Global<int> out, Value<int> width) {
    auto column = global_id(0);
    If(column < width) {
        Var<int> sum = 0;
        For(row, 0, rows) {
            Var<int> largest = in[row * width + column];
            for (int step = 1; step < window; ++step) {
                largest = max(largest, in[row * width + min(column + step, width - 1)]);
            }
            sum += largest;
        }
        out[column] = sum;
    }
}
