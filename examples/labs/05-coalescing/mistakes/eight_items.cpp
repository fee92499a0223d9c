#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int sector = 8;

STAGESIM_KERNEL(triple, Global<const int> in, Global<int> out, Value<int> n) {
    If(global_id(0) < sector) {
        For(i, global_id(0), n, sector) {
            out[i] = 3 * in[i];
        }
    }
}
