#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int share = 8;

STAGESIM_KERNEL(triple, Global<const int> in, Global<int> out, Value<int> n) {
    auto item = global_id(0);
    for (int k = 0; k < share; ++k) {
        // TODO: neighbouring work-items are 8 elements apart.
        auto i = item * share + k;
        If(i < n) {
            out[i] = 3 * in[i];
        }
    }
}
