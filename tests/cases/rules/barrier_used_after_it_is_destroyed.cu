// launch: --grid 1 --block 64
// expect: mbarrier-misuse
#include <cuda/barrier>
using Barrier = cuda::barrier<cuda::thread_scope_block>;
__global__ void k() {
    __shared__ Barrier bar;
    if (threadIdx.x == 0) init(&bar, 64);
    __syncthreads();
    if (threadIdx.x == 0) bar.~Barrier();
    __syncthreads();
    bar.arrive_and_wait();  // <- mbarrier-misuse
}
