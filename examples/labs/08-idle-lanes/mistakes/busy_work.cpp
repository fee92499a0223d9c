#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int side = 16;
constexpr int teams = 4;

STAGESIM_KERNEL(running_sums, Global<const int> in, Global<int> out, Value<int> tiles) {
    Var<int> noise = local_id(0);
    For(round, 0, 100 * tiles) {
        noise = (noise * noise + round) & 1023;
    }
    If(local_id(0) < side && noise != -tiles) {
        For(tile, group_id(0) * teams, min((group_id(0) + 1) * teams, tiles)) {
            Var<int> sum = 0;
            for (int row = 0; row < side; ++row) {
                auto i = (tile * side + row) * side + local_id(0);
                sum += in[i];
                out[i] = sum;
            }
        }
    }
}
