#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int radius = 4;
constexpr int taps = 2 * radius + 1;

STAGESIM_KERNEL(convolve, Constant<float> in, Constant<float> weights, Global<float> out, Value<int> n) {
    auto i = global_id(0);
    Var<float> sum = 0;
    for (int tap = 0; tap < taps; ++tap) {
        auto source = i + tap - radius;
        sum += weights[tap] * select(source >= 0 && source < n, in[source], 0);
    }
    If(i < n) {
        out[i] = sum;
    }
}
