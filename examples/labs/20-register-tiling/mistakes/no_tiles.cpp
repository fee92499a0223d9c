#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int SIDE = 1;

STAGESIM_KERNEL(multiply, Global<const float> a, Global<const float> b, Global<float> out, Value<int> n) {
    Var<float> sum = 0;
    For(k, 0, n) {
        sum += a[global_id(1) * n + k] * b[k * n + global_id(0)];
    }
    out[global_id(1) * n + global_id(0)] = sum;
}
