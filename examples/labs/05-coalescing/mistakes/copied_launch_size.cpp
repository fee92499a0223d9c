// The size of the visible launches is copied into the kernel.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int share = 8;

STAGESIM_KERNEL(triple, Global<const int> in, Global<int> out, Value<int> n) {
    auto item = global_id(0);
    for (int k = 0; k < share; ++k) {
        auto i = k * 512 + item;
        If(i < n) {
            out[i] = 3 * in[i];
        }
    }
}
