// Both teams use barrier 1, but a barrier of the whole block lies between their uses.
// launch: --grid 1 --block 128 --arg out=zeros:128
// expect: clean
__global__ void k(int* out) {
    __shared__ int tile[128];
    for (int team = 0; team < 2; ++team) {
        if (threadIdx.x / 64 == team) {
            tile[threadIdx.x] = threadIdx.x;
            asm volatile("bar.sync 1, 64;");
            out[threadIdx.x] = tile[threadIdx.x ^ 32];
        }
        __syncthreads();
    }
}
