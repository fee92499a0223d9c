#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 16;
constexpr int cells = 512;
constexpr int batch = 24;

STAGESIM_KERNEL(peaks, Global<const int> in, Global<int> out, Value<int> chunks) {
    Local<int, 2> tiles("tiles", batch, cells);
    auto item = local_id(0);
    auto first = group_id(0) * chunks * cells;

    Var<int> sum = 0;
    For(done, 0, chunks, batch) {
        auto count = min(chunks - done, batch);
        wait_group_events(async_work_group_copy(tiles.data(), in + first + done * cells, count * cells));
        For(chunk, 0, count) {
            for (int row = 0; row < cells; row += items) {
                sum += max(tiles[chunk][row + item], tiles[chunk][cells - 1 - row - item]);
            }
        }
        barrier();
    }
    out[global_id(0)] = sum;
}
