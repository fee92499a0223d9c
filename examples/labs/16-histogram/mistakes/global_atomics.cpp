#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

STAGESIM_KERNEL(histogram, Global<const uchar> in, Global<int> counts, Value<int> n) {
    For(i, global_id(0), n, global_size(0)) {
        atomic_add(&counts[in[i]], 1);
    }
}
