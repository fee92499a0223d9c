#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

STAGESIM_KERNEL(mirror, Global<const int> in, Global<int> out, Value<int> width, Value<int> height) {
    auto x = global_id(0);
    auto y = global_id(1);
    // TODO: take the pixel from the other end of the row, and keep within the image.
    out[y * width + x] = in[y * width + x];
}
