// A barrier across blocks as libraries write it: one thread fences, counts, polls a volatile counter and fences.
// launch: --grid 4 --block 64 --arg data=zeros:256 --arg out=zeros:256 --arg arrived=zeros:1
// expect: clean
__global__ void k(int* data, int* out, unsigned* arrived) {
    int i = blockIdx.x * 64 + threadIdx.x;
    data[i] = i;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(arrived, 1);
        while (*(volatile unsigned*)arrived < gridDim.x) {}
        __threadfence();
    }
    __syncthreads();
    out[i] = data[255 - i];
}
