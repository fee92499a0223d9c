// The same barrier across blocks, with fences whose scope is one block.
// launch: --grid 4 --block 64 --arg data=zeros:256 --arg out=zeros:256 --arg arrived=zeros:1
// expect: data-race
__global__ void k(int* data, int* out, unsigned* arrived) {
    int i = blockIdx.x * 64 + threadIdx.x;
    data[i] = i;  // <- data-race
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence_block();
        atomicAdd(arrived, 1);
        while (*(volatile unsigned*)arrived < gridDim.x) {}
        __threadfence_block();
    }
    __syncthreads();
    out[i] = data[255 - i];  // <- data-race
}
