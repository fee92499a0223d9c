#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

STAGESIM_KERNEL(add, Global<const int> a, Global<const int> b, Global<int> out) {
    auto i = global_id(0);
    out[i] = a[i] + b[i];
}
