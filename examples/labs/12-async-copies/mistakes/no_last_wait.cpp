// The kernel ends with its results still on their way.
#include <stagesim/dsl.hpp>
using namespace stagesim::dsl;

constexpr int items = 64;
constexpr int cells = 256;

STAGESIM_KERNEL(reverse, Global<const int> in, Global<int> out, Value<int> n) {
    Local<int> tile("tile", cells);
    Local<int> reversed("reversed", cells);
    auto item = local_id(0);
    auto first = group_id(0) * cells;
    auto count = min(n - first, cells);

    auto arriving = async_work_group_copy(tile, in + first, count);
    wait_group_events(arriving);
    For(i, item, count, items) {
        reversed[i] = tile[count - 1 - i];
    }
    barrier();
    auto leaving = async_work_group_copy(out + first, reversed, count);
}
