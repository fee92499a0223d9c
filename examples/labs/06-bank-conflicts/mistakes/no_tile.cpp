// No local memory, so no conflicts; but the writes are scattered.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int side = 32;
constexpr int rows_at_once = 8;

STAGESIM_KERNEL(transpose, Global<const int> in, Global<int> out, Value<int> width, Value<int> height) {
    auto x = global_id(0);
    for (int first = 0; first < side; first += rows_at_once) {
        auto y = group_id(1) * side + first + local_id(1);
        If(x < width && y < height) {
            out[x * height + y] = in[y * width + x];
        }
    }
}
