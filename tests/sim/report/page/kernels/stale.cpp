#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

// On an RV730, the tile is read before its second write is acknowledged.
STAGESIM_KERNEL(stale, Global<const int> in, Global<int> out) {
    Local<int> tile("tile", 64);
    auto item = local_id(0);
    tile[item] = 7;
    wait_ack();
    tile[item] = in[item];
    barrier();
    auto mirrored = tile[63 - item];
    out[item] = mirrored;
}
