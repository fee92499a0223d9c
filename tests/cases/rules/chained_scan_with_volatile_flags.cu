// Each block polls its predecessor's volatile flag between fences.
// launch: --grid 16 --block 32 --arg sums=zeros:16 --arg flags=zeros:16 --arg next=zeros:1
// expect: clean
__global__ void k(int* sums, volatile int* flags, int* next) {
    if (threadIdx.x != 0) return;
    int block = atomicAdd(next, 1);
    int before = 0;
    if (block > 0) {
        while (flags[block - 1] == 0) {}
        __threadfence();
        before = sums[block - 1];
    }
    sums[block] = before + block;
    __threadfence();
    flags[block] = 1;
}
