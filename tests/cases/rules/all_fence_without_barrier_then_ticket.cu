// No barrier lies between the other threads' fences and the ticket.
// launch: --grid 4 --block 64 --arg data=zeros:256 --arg out=zeros:64 --arg count=zeros:1
// expect: data-race
__global__ void k(int* data, int* out, unsigned* count) {
    __shared__ bool last;
    data[blockIdx.x * 64 + threadIdx.x] = 1;  // <- data-race
    __threadfence();
    if (threadIdx.x == 0) last = atomicAdd(count, 1) == gridDim.x - 1;
    __syncthreads();
    if (last) {
        __threadfence();
        out[threadIdx.x] = data[threadIdx.x] + data[255 - threadIdx.x];  // <- data-race
    }
}
