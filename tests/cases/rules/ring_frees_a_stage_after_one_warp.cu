// The barrier that frees a stage counts one consumer warp of two.
// launch: --grid 1 --block 96 --arg in=iota:640 --arg out=zeros:64
// expect: async-copy-race
// allow: deadlock, mbarrier-misuse
#include <cuda/ptx>
namespace ptx = cuda::ptx;
__global__ void k(const int* in, int* out) {
    __shared__ alignas(16) int tiles[3][64];
    __shared__ uint64_t full[3], empty[3];
    if (threadIdx.x == 0) {
        for (int s = 0; s < 3; ++s) {
            ptx::mbarrier_init(&full[s], 1);
            ptx::mbarrier_init(&empty[s], 1);
        }
        ptx::fence_proxy_async();
    }
    __syncthreads();
    int sum = 0;
    for (int step = 0; step < 6; ++step) {
        int s = step % 3, parity = step / 3 % 2;
        if (threadIdx.x == 64) {
            while (!ptx::mbarrier_try_wait_parity(&empty[s], parity ^ 1)) {}
            ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full[s], 256);
            ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tiles[s], in + 64 * step, 256, &full[s]);
        } else if (threadIdx.x < 64) {
            while (!ptx::mbarrier_try_wait_parity(&full[s], parity)) {}
            sum += tiles[s][63 - threadIdx.x];  // <- async-copy-race
            __syncwarp();
            if (threadIdx.x % 32 == 0) ptx::mbarrier_arrive(&empty[s]);
        }
    }
    if (threadIdx.x < 64) out[threadIdx.x] = sum;
}
