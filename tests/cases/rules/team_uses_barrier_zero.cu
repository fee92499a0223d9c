// The other warps wait at __syncthreads meanwhile, which has the same name.
// launch: --grid 1 --block 128 --arg out=zeros:128
// expect: barrier-divergence
__global__ void k(int* out) {
    __shared__ int tile[128];
    if (threadIdx.x >= 64) {
        tile[threadIdx.x] = 2;
        asm volatile("bar.sync 0, 64;");  // <- barrier-divergence
        out[threadIdx.x] = tile[threadIdx.x ^ 32];
    }
    __syncthreads();  // <- barrier-divergence
}
