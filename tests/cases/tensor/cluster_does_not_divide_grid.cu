// A card refuses such a launch.
// launch: --grid 3 --block 64 --cluster 2 --arg out=zeros:4
// expect: refused
// says: cluster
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
