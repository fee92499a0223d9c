#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 64;

STAGESIM_KERNEL(scan, Global<const int> in, Global<int> out, Global<int> totals, Value<int> n) {
    Local<int> sums("sums", items);
    auto item = local_id(0);
    auto i = global_id(0);
    sums[item] = select(i < n, in[i], 0);
    barrier();

    // TODO: let all the work-items scan, in six rounds.
    If(item == 0) {
        For(k, 1, items) {
            sums[k] += sums[k - 1];
        }
    }
    barrier();

    If(i < n) {
        out[i] = sums[item];
    }
    If(item == items - 1) {
        totals[group_id(0)] = sums[item];
    }
}

STAGESIM_KERNEL(add_carries, Global<int> out, Global<const int> carries, Value<int> n) {
    auto i = global_id(0);
    // TODO: add the total of the groups before this one to out[i].
}
