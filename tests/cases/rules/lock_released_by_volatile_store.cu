// A lock between blocks, taken with atomicCAS and given back with a volatile store after a fence.
// launch: --grid 8 --block 32 --arg lock=zeros:1 --arg total=zeros:1
// expect: clean
__global__ void k(int* lock, int* total) {
    if (threadIdx.x != 0) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence();
    *(volatile int*)lock = 0;
}
