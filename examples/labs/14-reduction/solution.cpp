#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 256;
constexpr int lanes = 32;

STAGESIM_KERNEL(reduce, Global<const int> in, Global<int> out, Value<int> n) {
    Local<int> partial("partial", items);
    auto item = local_id(0);
    auto i = global_id(0);
    partial[item] = select(i < n, in[i], 0);
    barrier();

    for (int stride = items / 2; stride >= lanes; stride /= 2) {
        If(item < stride) {
            partial[item] += partial[item + stride];
        }
        barrier();
    }
    If(item < lanes) {
        Var<int> sum = partial[item];
        for (int stride = lanes / 2; stride > 0; stride /= 2) {
            sum += shuffle_down(sum, stride);
        }
        If(item == 0) {
            out[group_id(0)] = sum;
        }
    }
}
