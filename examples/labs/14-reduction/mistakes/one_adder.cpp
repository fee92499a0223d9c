#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 256;

STAGESIM_KERNEL(reduce, Global<const int> in, Global<int> out, Value<int> n) {
    Local<int> partial("partial", items);
    auto item = local_id(0);
    auto i = global_id(0);
    partial[item] = select(i < n, in[i], 0);
    barrier();

    If(item == 0) {
        Var<int> sum = 0;
        For(k, 0, items) {
            sum += partial[k];
        }
        out[group_id(0)] = sum;
    }
}
