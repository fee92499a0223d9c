// A thread of another warp may copy the next row over the element that this one still reads.
// launch: --grid 1 --block 64 --arg in=iota:128 --arg out=zeros:64
// expect: async-copy-race
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(const int* in, int* out) {
    __shared__ int row[64];
    auto block = cg::this_thread_block();
    for (int pass = 0; pass < 2; ++pass) {
        cg::memcpy_async(block, row, in + 64 * pass, sizeof row);  // <- async-copy-race
        cg::wait(block);
        out[threadIdx.x] += row[threadIdx.x];  // <- async-copy-race
        __syncwarp();
    }
}
