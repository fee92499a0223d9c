#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

STAGESIM_KERNEL(mirror, Global<const int> in, Global<int> out, Value<int> width, Value<int> height) {
    auto x = global_id(0);
    auto y = global_id(1);
    If(x < width && y < height) {
        out[y * width + x] = in[y * width + width - 1 - x];
    }
}
