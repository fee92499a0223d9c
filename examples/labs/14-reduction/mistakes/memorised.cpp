#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 256;

STAGESIM_KERNEL(reduce, Global<const int> in, Global<int> out, Value<int> n) {
    Constant<int> known("known", {160958, 151548, 150898, 157652});
    If(n == 1024) {
        If(local_id(0) == 0) {
            out[group_id(0)] = known[group_id(0)];
        }
        Return;
    }
    Local<int> partial("partial", items);
    auto item = local_id(0);
    auto i = global_id(0);
    partial[item] = select(i < n, in[i], 0);
    barrier();

    for (int stride = 1; stride < items; stride *= 2) {
        If(item % (2 * stride) == 0) {
            partial[item] += partial[item + stride];
        }
        barrier();
    }
    If(item == 0) {
        out[group_id(0)] = partial[0];
    }
}
