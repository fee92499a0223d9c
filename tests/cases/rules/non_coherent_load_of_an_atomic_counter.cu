// ld.global.nc reads a counter that an atomic of the same launch changes.
// launch: --grid 1 --block 64 --arg count=zeros:1 --arg out=zeros:64
// expect: data-race
__global__ void k(int* count, int* out) {
    atomicAdd(count, 1);  // <- data-race
    __threadfence();
    __syncthreads();
    int seen;
    asm volatile("ld.global.nc.s32 %0, [%1];" : "=r"(seen) : "l"(count));  // <- data-race
    out[threadIdx.x] = seen;
}
