// The last block of a cluster has no next one.
// launch: --grid 4 --block 64 --cluster 2 --arg out=zeros:4
// expect: out-of-bounds
#include <cooperative_groups.h>

__global__ void tally(int* out) {
    __shared__ int total;
    auto cluster = cooperative_groups::this_cluster();
    if (threadIdx.x == 0) total = 0;
    cluster.sync();
    atomicAdd(cluster.map_shared_rank(&total, cluster.block_rank() + 1), blockIdx.x);  // <- out-of-bounds
    cluster.sync();
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}
