// Each thread fences its own write, but only one takes the ticket. That needs the total order of fence.sc.
// launch: --grid 4 --block 64 --arg data=zeros:256 --arg out=zeros:64 --arg count=zeros:1
// expect: data-race
__global__ void k(int* data, int* out, unsigned* count) {
    __shared__ bool last;
    data[blockIdx.x * 64 + threadIdx.x] = 1;  // <- data-race
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
    __syncthreads();
    if (threadIdx.x == 0) last = atomicAdd(count, 1) == gridDim.x - 1;
    __syncthreads();
    if (last) {
        asm volatile("fence.acq_rel.gpu;" ::: "memory");
        out[threadIdx.x] = data[threadIdx.x] + data[255 - threadIdx.x];  // <- data-race
    }
}
