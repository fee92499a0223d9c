// No barrier lies between the invalidation and another thread's plain write.
// launch: --grid 1 --block 64
// expect: data-race
// allow: mbarrier-misuse
#include <cuda_awbarrier.h>
__global__ void k() {
    __shared__ __mbarrier_t bar;
    if (threadIdx.x == 0) __mbarrier_init(&bar, 64);
    __syncthreads();
    if (threadIdx.x == 0) __mbarrier_inval(&bar);  // <- data-race
    if (threadIdx.x == 32) *(int*)&bar = 1;  // <- data-race
}
