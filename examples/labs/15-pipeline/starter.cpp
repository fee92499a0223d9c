#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 128;

STAGESIM_KERNEL(peaks, Global<const int> in, Global<int> out, Value<int> chunks) {
    Local<int> tile("tile", items);
    auto item = local_id(0);
    auto first = group_id(0) * chunks * items + item;

    Var<int> sum = 0;
    // TODO: only one copy is in flight at a time.
    For(chunk, 0, chunks) {
        copy_async(&tile[item], &in[first + chunk * items]);
        copy_commit();
        copy_wait(0);
        barrier();
        sum += max(tile[item], tile[items - 1 - item]);
        barrier();
    }
    out[global_id(0)] = sum;
}
