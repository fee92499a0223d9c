// One thread announces the bytes, and another arrives, with nothing to order them.
// launch: --grid 1 --block 64 --arg in=iota:64 --arg out=zeros:64
// expect: async-copy-race
// allow: mbarrier-misuse
#include <cuda/ptx>
namespace ptx = cuda::ptx;
__global__ void k(const int* in, int* out) {
    __shared__ alignas(16) int tile[64];
    __shared__ uint64_t bar;
    if (threadIdx.x == 0) {
        ptx::mbarrier_init(&bar, 1);
        ptx::fence_proxy_async();
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.expect_tx.shared.b64 [%0], 256;" ::"r"((unsigned)__cvta_generic_to_shared(&bar)));
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, in, 256, &bar);
    }
    if (threadIdx.x == 32) ptx::mbarrier_arrive(&bar);
    while (!ptx::mbarrier_try_wait_parity(&bar, 0)) {}
    out[threadIdx.x] = tile[threadIdx.x];  // <- async-copy-race
}
