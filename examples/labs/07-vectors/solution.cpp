#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

STAGESIM_KERNEL(append, Global<const float> in, Global<float> out, Value<int> n, Value<int> offset) {
    auto vector = global_id(0);
    auto first = 4 * vector;
    If(first + 4 <= n) {
        auto four = pointer_cast<const float4>(in)[vector];
        If(offset % 4 == 0) {
            pointer_cast<float4>(out + offset)[vector] = four;
        }
        Else {
            vstore4(four, vector, out + offset);
        }
    }
    Else {
        For(i, first, n) {
            out[offset + i] = in[i];
        }
    }
}
