// Each thread reads "its own" element, and the next pass's group copy may be another thread's.
// launch: --grid 1 --block 64 --arg in=iota:256 --arg out=zeros:256
// expect: async-copy-race
#include <cooperative_groups.h>
#include <cuda/barrier>
__global__ void k(const int* in, int* out) {
    __shared__ int tile[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> bar;
    auto block = cooperative_groups::this_thread_block();
    if (threadIdx.x == 0) init(&bar, 64);
    block.sync();
    for (int pass = 0; pass < 4; ++pass) {
        cuda::memcpy_async(block, tile, in + 64 * pass, sizeof tile, bar);  // <- async-copy-race
        bar.arrive_and_wait();
        out[64 * pass + threadIdx.x] = tile[threadIdx.x];  // <- async-copy-race
    }
}
