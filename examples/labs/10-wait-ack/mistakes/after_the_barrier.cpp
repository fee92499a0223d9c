// Each wavefront waits for its own writes, but may then read another's too soon.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 64;
constexpr int rows = 8;

STAGESIM_KERNEL(fold, Global<const int> in, Global<int> out, Value<int> n) {
    Local<int, 2> tile("tile", rows, items);
    auto item = local_id(0);
    auto first = group_id(0) * rows * items + item;

    for (int row = 0; row < rows; ++row) {
        auto i = first + row * items;
        tile[row][item] = in[min(i, n - 1)];
    }
    barrier();
    wait_ack();

    Var<int> sum = 0;
    for (int row = 0; row < rows; ++row) {
        sum += max(tile[row][item], tile[row][items - 1 - item]);
    }
    out[global_id(0)] = sum;
}
