// The producer's copies arrive by themselves, and nothing holds the second phase back for the consumer.
// launch: --grid 1 --block 64 --arg in=iota:64 --arg out=zeros:32
// expect: mbarrier-misuse
// allow: deadlock
#include <cuda/ptx>
#include <cuda_pipeline.h>
__global__ void k(const int* in, int* out) {
    __shared__ int tiles[2][32];
    __shared__ uint64_t full;
    if (threadIdx.x == 0) cuda::ptx::mbarrier_init(&full, 32);
    __syncthreads();
    int lane = threadIdx.x % 32;
    for (int pass = 0; pass < 2; ++pass) {
        if (threadIdx.x < 32) {
            __pipeline_memcpy_async(&tiles[pass][lane], &in[32 * pass + lane], 4);
            asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"((unsigned)__cvta_generic_to_shared(&full)));
        } else {
            while (!cuda::ptx::mbarrier_try_wait_parity(&full, pass)) {}
            out[lane] += tiles[pass][31 - lane];
        }
    }
}
