// The race needs zeros, which reach the test through shared memory.
// launch: --grid 1 --block 64 --arg out=zeros:1
// expect: data-race
// says: zeros
__global__ void find_zero(const int* flags, int* out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = flags[threadIdx.x];
    __syncthreads();
    if (tile[63 - threadIdx.x] == 0) *out = threadIdx.x;  // <- data-race
}
