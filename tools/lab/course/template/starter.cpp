#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

STAGESIM_KERNEL(twice, Global<const int> in, Global<int> out, Value<int> n) {
    auto i = global_id(0);
    // TODO: double the element, if there is one.
    out[i] = in[i];
}
