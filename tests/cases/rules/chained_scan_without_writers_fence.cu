// The flag can overtake the sum that it announces.
// launch: --grid 16 --block 32 --arg sums=zeros:16 --arg flags=zeros:16 --arg next=zeros:1
// expect: data-race
__global__ void k(int* sums, volatile int* flags, int* next) {
    if (threadIdx.x != 0) return;
    int block = atomicAdd(next, 1);
    int before = 0;
    if (block > 0) {
        while (flags[block - 1] == 0) {}
        __threadfence();
        before = sums[block - 1];  // <- data-race
    }
    sums[block] = before + block;  // <- data-race
    flags[block] = 1;
}
