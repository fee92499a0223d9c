#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 64;

STAGESIM_KERNEL(scan, Global<const int> in, Global<int> out, Global<int> totals, Value<int> n) {
    Local<int> sums("sums", items);
    auto item = local_id(0);
    auto i = global_id(0);
    sums[item] = select(i < n, in[i], 0);
    barrier();

    for (int distance = 1; distance < items; distance *= 2) {
        auto left = select(item >= distance, sums[item - distance], 0);
        barrier();
        sums[item] += left;
        barrier();
    }

    If(i < n) {
        out[i] = sums[item];
    }
    If(item == items - 1) {
        totals[group_id(0)] = sums[item];
    }
}

STAGESIM_KERNEL(add_carries, Global<int> out, Global<const int> carries, Value<int> n) {
    auto i = global_id(0);
    If(group_id(0) > 0 && i < n) {
        out[i] += carries[group_id(0) - 1];
    }
}
