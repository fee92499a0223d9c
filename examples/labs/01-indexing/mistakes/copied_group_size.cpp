// The handout's group size is copied into the kernel.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

STAGESIM_KERNEL(add, Global<const int> a, Global<const int> b, Global<int> out) {
    auto i = group_id(0) * 64 + local_id(0);
    out[i] = a[i] + b[i];
}
