// Each block adds to its partner's shared memory.
// launch: --grid 4 --block 64 --cluster 2 --arg out=zeros:4
// expect: clean
// output: out crc32=553a4ca3
#include <cooperative_groups.h>

__global__ void tally(int* out) {
    __shared__ int total;
    auto cluster = cooperative_groups::this_cluster();
    if (threadIdx.x == 0) total = 0;
    cluster.sync();
    atomicAdd(cluster.map_shared_rank(&total, cluster.block_rank() ^ 1), blockIdx.x);
    cluster.sync();
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}
