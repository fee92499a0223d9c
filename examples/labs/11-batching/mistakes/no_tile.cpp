#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 64;
constexpr int rows = 8;

STAGESIM_KERNEL(fold, Global<const int> in, Global<int> out, Value<int> n) {
    auto item = local_id(0);
    auto first = group_id(0) * rows * items;
    // An output equals its mirror image, so half of the work-items can compute them all.
    If(item < items / 2) {
        Var<int> sum = 0;
        for (int row = 0; row < rows; ++row) {
            auto left = first + row * items;
            sum += max(in[min(left + item, n - 1)], in[min(left + items - 1 - item, n - 1)]);
        }
        out[group_id(0) * items + item] = sum;
        out[group_id(0) * items + items - 1 - item] = sum;
    }
}
