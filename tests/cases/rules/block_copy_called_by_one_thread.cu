// The thread copies only its share.
// launch: --grid 1 --block 64 --arg in=iota:64 --arg out=zeros:64
// expect: async-copy-divergence
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(const int* in, int* out) {
    __shared__ int tile[64];
    auto block = cg::this_thread_block();
    if (threadIdx.x == 0) cg::memcpy_async(block, tile, in, sizeof tile);  // <- async-copy-divergence
    cg::wait(block);
    out[threadIdx.x] = tile[threadIdx.x];
}
