#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 128;
constexpr int batch = 16;

STAGESIM_KERNEL(peaks, Global<const int> in, Global<int> out, Value<int> chunks) {
    Local<int, 2> tiles("tiles", batch, items);
    auto item = local_id(0);
    auto first = group_id(0) * chunks * items + item;

    Var<int> sum = 0;
    For(done, 0, chunks, batch) {
        auto count = min(chunks - done, batch);
        For(chunk, 0, count) {
            copy_async(&tiles[chunk][item], &in[first + (done + chunk) * items]);
        }
        copy_commit();
        copy_wait(0);
        barrier();
        For(chunk, 0, count) {
            sum += max(tiles[chunk][item], tiles[chunk][items - 1 - item]);
        }
        barrier();
    }
    out[global_id(0)] = sum;
}
