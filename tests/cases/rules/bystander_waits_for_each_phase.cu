// The second warp waits for every phase, but nothing keeps the first from running two phases ahead of it.
// launch: --grid 1 --block 64 --arg out=zeros:64
// expect: mbarrier-misuse
#include <cuda/ptx>
namespace ptx = cuda::ptx;
__global__ void k(int* out) {
    __shared__ uint64_t bar;
    if (threadIdx.x == 0) ptx::mbarrier_init(&bar, 1);
    __syncthreads();
    for (int round = 0; round < 4; ++round) {
        if (threadIdx.x == 0) ptx::mbarrier_arrive(&bar);
        while (!ptx::mbarrier_try_wait_parity(&bar, round % 2)) {}
        out[threadIdx.x] += round;
    }
}
