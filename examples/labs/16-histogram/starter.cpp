#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int bins = 64;

STAGESIM_KERNEL(histogram, Global<const uchar> in, Global<int> counts, Value<int> n) {
    // TODO: two work-items can add to one count at the same time.
    For(i, global_id(0), n, global_size(0)) {
        counts[in[i]] += 1;
    }
}
