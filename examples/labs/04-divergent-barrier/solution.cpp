#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 64;

STAGESIM_KERNEL(differences, Global<const int> in, Global<int> out, Value<int> n) {
    Local<int> tile("tile", items);
    auto item = local_id(0);
    auto i = global_id(0);
    If(i < n) {
        tile[item] = in[i];
    }
    barrier();
    If(i < n) {
        out[i] = tile[item] - tile[max(item - 1, 0)];
    }
}
