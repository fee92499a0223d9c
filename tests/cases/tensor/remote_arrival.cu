// An arrival at the partner's mbarrier hands a value over, and keeps the partner alive until then.
// launch: --grid 2 --block 1 --arg out=zeros:2
// expect: clean
// output: out crc32=57f5235b
#include <cooperative_groups.h>

__device__ unsigned shared(const void* p) { return __cvta_generic_to_shared(p); }

__global__ void __cluster_dims__(2) hand_over(int* out) {
    __shared__ int letter;
    __shared__ unsigned long long arrived;
    auto cluster = cooperative_groups::this_cluster();
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared(&arrived)));
    cluster.sync();
    unsigned theirs;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(theirs) : "r"(shared(&arrived)), "r"(cluster.block_rank() ^ 1));
    *cluster.map_shared_rank(&letter, cluster.block_rank() ^ 1) = 10 + blockIdx.x;
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(theirs));
    asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%0], 0; @!p bra again; }"
                 ::"r"(shared(&arrived)));
    out[blockIdx.x] = letter;
}
