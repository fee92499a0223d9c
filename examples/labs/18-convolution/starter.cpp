#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 128;
constexpr int radius = 4;
constexpr int taps = 2 * radius + 1;

STAGESIM_KERNEL(convolve, Global<const float> in, Global<const float> weights, Global<float> out,
                Value<int> n) {
    auto i = global_id(0);
    // TODO: take the weights from constant memory, and the input from a tile.
    Var<float> sum = 0;
    for (int tap = 0; tap < taps; ++tap) {
        auto source = i + tap - radius;
        sum += weights[tap] * select(source >= 0 && source < n, in[source], 0);
    }
    If(i < n) {
        out[i] = sum;
    }
}
