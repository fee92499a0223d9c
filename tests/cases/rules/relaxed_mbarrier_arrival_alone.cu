// A relaxed arrival with no fence releases nothing.
// launch: --grid 1 --block 64 --arg out=zeros:64
// expect: data-race
#include <cuda/ptx>
namespace ptx = cuda::ptx;
__global__ void k(int* out) {
    __shared__ uint64_t bar;
    __shared__ int tile[64];
    if (threadIdx.x == 0) ptx::mbarrier_init(&bar, 64);
    __syncthreads();
    tile[threadIdx.x] = threadIdx.x;  // <- data-race
    asm volatile("mbarrier.arrive.relaxed.cta.shared::cta.b64 _, [%0];" ::"r"((unsigned)__cvta_generic_to_shared(&bar)) : "memory");
    while (!ptx::mbarrier_try_wait_parity(&bar, 0)) {}
    out[threadIdx.x] = tile[63 - threadIdx.x];  // <- data-race
}
