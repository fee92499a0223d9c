// Right, but each step uses half of every sector.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int share = 8;

STAGESIM_KERNEL(triple, Global<const int> in, Global<int> out, Value<int> n) {
    auto item = global_id(0);
    for (int k = 0; k < share; ++k) {
        auto i = (k / 2 * global_size(0) + item) * 2 + k % 2;
        If(i < n) {
            out[i] = 3 * in[i];
        }
    }
}
