#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 64;

STAGESIM_KERNEL(differences, Global<const int> in, Global<int> out, Value<int> n) {
    auto i = global_id(0);
    If(i < n) {
        out[i] = in[i] - in[select(i % items == 0, i, i - 1)];
    }
}
