// Right, but half of the lanes still idle.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int side = 16;
constexpr int teams = 4;

STAGESIM_KERNEL(running_sums, Global<const int> in, Global<int> out, Value<int> tiles) {
    auto column = local_id(0) % side;
    If(local_id(0) < 2 * side) {
        For(team, local_id(0) / side, teams, 2) {
            auto tile = group_id(0) * teams + team;
            If(tile < tiles) {
                Var<int> sum = 0;
                for (int row = 0; row < side; ++row) {
                    auto i = (tile * side + row) * side + column;
                    sum += in[i];
                    out[i] = sum;
                }
            }
        }
    }
}
