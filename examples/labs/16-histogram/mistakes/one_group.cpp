#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int bins = 64;

STAGESIM_KERNEL(histogram, Global<const uchar> in, Global<int> counts, Value<int> n) {
    If(group_id(0) > 0) {
        Return;
    }
    Local<int> own("own", bins);
    auto item = local_id(0);
    If(item < bins) {
        own[item] = 0;
    }
    barrier();
    For(i, global_id(0), n, local_size(0)) {
        atomic_add(&own[in[i]], 1);
    }
    barrier();
    If(item < bins) {
        atomic_add(&counts[item], own[item]);
    }
}
