// Right, but one copy ahead hides only a part of the latency.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 128;
constexpr int stages = 2;

STAGESIM_KERNEL(peaks, Global<const int> in, Global<int> out, Value<int> chunks) {
    Local<int, 2> tiles("tiles", stages, items);
    auto item = local_id(0);
    auto first = group_id(0) * chunks * items + item;

    Var<int> sum = 0;
    for (int chunk = 0; chunk < stages - 1; ++chunk) {
        If(chunk < chunks) {
            copy_async(&tiles[chunk][item], &in[first + chunk * items]);
        }
        copy_commit();
    }
    For(chunk, 0, chunks) {
        auto ahead = chunk + stages - 1;
        If(ahead < chunks) {
            copy_async(&tiles[ahead % stages][item], &in[first + ahead * items]);
        }
        copy_commit();
        copy_wait(stages - 1);
        barrier();
        auto current = chunk % stages;
        sum += max(tiles[current][item], tiles[current][items - 1 - item]);
        barrier();
    }
    out[global_id(0)] = sum;
}
