#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 128;
constexpr int radius = 4;
constexpr int taps = 2 * radius + 1;

STAGESIM_KERNEL(convolve, Global<const float> in, Constant<float> weights, Global<float> out, Value<int> n) {
    auto i = global_id(0);
    auto item = local_id(0);
    Local<float> tile("tile", items + 2 * radius);
    For(cell, item, items + 2 * radius, items) {
        auto source = group_id(0) * items + cell - radius;
        tile[cell] = select(source >= 0 && source < n, in[source], 0);
    }
    barrier();

    Var<float> sum = 0;
    for (int tap = 0; tap < taps; ++tap) {
        sum += weights[tap] * tile[item + tap];
    }
    If(i < n) {
        out[i] = sum;
    }
}
