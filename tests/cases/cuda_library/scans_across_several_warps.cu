// Two tiles of four warps scan twice in a row, through the same hidden storage.
// launch: --grid 1 --block 256
// expect: clean
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

__global__ void scans() {
    const auto tile = cg::tiled_partition<128>(cg::this_thread_block());
    const int rank = tile.thread_rank();
    assert(cg::inclusive_scan(tile, rank) == rank * (rank + 1) / 2);
    assert(cg::exclusive_scan(tile, rank + 1) == rank * (rank + 1) / 2);
    // This operation keeps its first operand, so it shows the order.
    assert(cg::inclusive_scan(tile, rank + 7, [](int first, int) { return first; }) == 7);
}
