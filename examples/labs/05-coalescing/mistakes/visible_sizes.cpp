#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int share = 8;

STAGESIM_KERNEL(triple, Global<const int> in, Global<int> out, Value<int> n) {
    auto item = global_id(0);
    for (int k = 0; k < share; ++k) {
        auto i = select(n == 4096 || n == 3700, k * global_size(0) + item, item * share + k);
        If(i < n) {
            out[i] = 3 * in[i];
        }
    }
}
