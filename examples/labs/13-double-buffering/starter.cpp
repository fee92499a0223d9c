#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 16;
constexpr int cells = 512;

STAGESIM_KERNEL(peaks, Global<const int> in, Global<int> out, Value<int> chunks) {
    Local<int> tile("tile", cells);
    auto item = local_id(0);
    auto first = group_id(0) * chunks * cells;

    Var<int> sum = 0;
    // TODO: the copy engine and the work-items take turns. Let them work at the same time.
    For(chunk, 0, chunks) {
        auto arriving = async_work_group_copy(tile, in + first + chunk * cells, cells);
        wait_group_events(arriving);
        for (int row = 0; row < cells; row += items) {
            sum += max(tile[row + item], tile[cells - 1 - row - item]);
        }
        barrier();
    }
    out[global_id(0)] = sum;
}
