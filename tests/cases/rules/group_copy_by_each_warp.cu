// Each warp stages its own row, and synchronises before it refills it.
// launch: --grid 1 --block 64 --arg in=iota:256 --arg out=zeros:256
// expect: clean
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(const int* in, int* out) {
    __shared__ int rows[2][32];
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int row = warp.meta_group_rank();
    for (int pass = 0; pass < 4; ++pass) {
        cg::memcpy_async(warp, rows[row], in + 64 * pass + 32 * row, sizeof rows[0]);
        cg::wait(warp);
        out[64 * pass + threadIdx.x] = rows[row][31 - warp.thread_rank()];
        warp.sync();
    }
}
