#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

STAGESIM_KERNEL(add, Global<const int> a, Global<const int> b, Global<int> out) {
    // TODO: every work-group takes the same elements. Give each work-item one of its own.
    auto i = local_id(0);
    out[i] = a[i] + b[i];
}
