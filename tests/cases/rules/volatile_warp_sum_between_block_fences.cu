// A fence makes no thread wait, and these values decide nothing.
// launch: --grid 1 --block 32 --arg out=zeros:1
// expect: data-race
__global__ void k(int* out) {
    __shared__ volatile int sums[32];
    sums[threadIdx.x] = 1;
    __syncthreads();
    for (int step = 16; step > 0; step /= 2) {
        if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];  // <- data-race
        __threadfence_block();
    }
    if (threadIdx.x == 0) *out = sums[0];
}
