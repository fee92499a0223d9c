// The bytes go to the partner, but the mbarrier's address was not mapped.
// launch: --grid 2 --block 1 --arg in=iota:4
// expect: async-copy-invalid
#include <cooperative_groups.h>
#include <cuda/ptx>

__global__ void __cluster_dims__(2) send(const int* in) {
    namespace ptx = cuda::ptx;
    __shared__ alignas(16) int tile[4];
    __shared__ uint64_t full;
    auto cluster = cooperative_groups::this_cluster();
    ptx::mbarrier_init(&full, 1);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full, sizeof tile);
    cluster.sync();
    int* theirs = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, theirs, in, sizeof tile, &full);  // <- async-copy-invalid
    while (!ptx::mbarrier_try_wait_parity(&full, 0)) {}
    cluster.sync();
}
