// Whoever draws ticket 0 writes its own slot, and only the first block has one.
// launch: --grid 2 --block 32 --arg count=zeros:1 --arg slots=zeros:1
// expect: out-of-bounds
__global__ void k(int* count, int* slots) {
    __threadfence();
    if (threadIdx.x == 0 && atomicAdd(count, 1) == 0) slots[blockIdx.x] = 1;  // <- out-of-bounds
}
