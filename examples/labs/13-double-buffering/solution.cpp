#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 16;
constexpr int cells = 512;

STAGESIM_KERNEL(peaks, Global<const int> in, Global<int> out, Value<int> chunks) {
    Local<int, 2> tiles("tiles", 2, cells);
    auto item = local_id(0);
    auto first = group_id(0) * chunks * cells;

    Var<int> sum = 0;
    Var<event_t> arriving = async_work_group_copy(tiles[0], in + first, cells);
    For(chunk, 0, chunks) {
        auto current = chunk % 2;
        wait_group_events(arriving);
        If(chunk + 1 < chunks) {
            arriving = async_work_group_copy(tiles[1 - current], in + first + (chunk + 1) * cells, cells);
        }
        for (int row = 0; row < cells; row += items) {
            sum += max(tiles[current][row + item], tiles[current][cells - 1 - row - item]);
        }
        barrier();
    }
    out[global_id(0)] = sum;
}
