#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

STAGESIM_KERNEL(twice, Global<const int> in, Global<int> out, Value<int> n) {
    auto i = global_id(0);
    out[i] = 2 * in[i];
}
