#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 64;

STAGESIM_KERNEL(differences, Global<const int> in, Global<int> out, Value<int> n) {
    Local<int> tile("tile", items);
    auto item = local_id(0);
    auto i = global_id(0);
    // TODO: in the last group, only some work-items reach the barrier.
    If(i < n) {
        tile[item] = in[i];
        barrier();
        out[i] = tile[item] - tile[max(item - 1, 0)];
    }
}
