// One warp hands a tile to another through a volatile flag between block fences.
// launch: --grid 1 --block 64 --arg out=zeros:1
// expect: clean
__global__ void k(int* out) {
    __shared__ int value;
    __shared__ volatile int ready;
    if (threadIdx.x == 0) ready = 0;
    __syncthreads();
    if (threadIdx.x == 32) {
        value = 7;
        __threadfence_block();
        ready = 1;
    } else if (threadIdx.x == 0) {
        while (!ready) {}
        __threadfence_block();
        *out = value;
    }
}
