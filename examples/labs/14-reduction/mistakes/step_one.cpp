// Right, and whole wavefronts rest; but the strides cause bank conflicts.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 256;

STAGESIM_KERNEL(reduce, Global<const int> in, Global<int> out, Value<int> n) {
    Local<int> partial("partial", items);
    auto item = local_id(0);
    auto i = global_id(0);
    partial[item] = select(i < n, in[i], 0);
    barrier();

    for (int stride = 1; stride < items; stride *= 2) {
        auto left = 2 * stride * item;
        If(left < items) {
            partial[left] += partial[left + stride];
        }
        barrier();
    }
    If(item == 0) {
        out[group_id(0)] = partial[0];
    }
}
