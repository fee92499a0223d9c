// A made-up lock may be taken from the start, which is no fault of the kernel.
// launch: --grid 4 --block 1 --arg total=zeros:1
// expect: clean
// warns: deadlock
// output: total crc32=ae26484b
__global__ void count(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}
