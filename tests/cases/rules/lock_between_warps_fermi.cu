// Only one lane of each warp takes the lock.
// launch: --grid 2 --block 128 --arg lock=zeros:1 --arg total=zeros:1 --device fermi
// expect: clean
__global__ void k(int* lock, int* total) {
    if (threadIdx.x % 32 != 0) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}
