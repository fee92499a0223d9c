// A destroyed barrier may be initialised again, with another count.
// launch: --grid 1 --block 64
// expect: clean
#include <cuda/barrier>
#include <new>
using Barrier = cuda::barrier<cuda::thread_scope_block>;
__global__ void k() {
    __shared__ Barrier bar;
    if (threadIdx.x == 0) init(&bar, 64);
    __syncthreads();
    bar.arrive_and_wait();
    __syncthreads();
    if (threadIdx.x == 0) {
        (&bar)->~barrier();
        new (&bar) Barrier(32);
    }
    __syncthreads();
    if (threadIdx.x < 32) bar.arrive_and_wait();
}
