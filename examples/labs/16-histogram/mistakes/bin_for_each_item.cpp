#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int bins = 64;

STAGESIM_KERNEL(histogram, Global<const uchar> in, Global<int> counts, Value<int> n) {
    If(global_id(0) < bins) {
        Var<int> count = 0;
        For(i, 0, n) {
            count += select(in[i] == global_id(0), 1, 0);
        }
        counts[global_id(0)] = count;
    }
}
