// A block's own barrier says nothing of its partner.
// launch: --grid 4 --block 64 --cluster 2 --arg out=zeros:4
// expect: data-race
// allow: uninitialized-read
#include <cooperative_groups.h>

__global__ void tally(int* out) {
    __shared__ int total;
    auto cluster = cooperative_groups::this_cluster();
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(cluster.map_shared_rank(&total, cluster.block_rank() ^ 1), blockIdx.x);  // <- data-race
    cluster.sync();
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}
