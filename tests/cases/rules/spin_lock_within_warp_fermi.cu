// The winner waits at the loop's end for the lanes that wait for it.
// launch: --grid 1 --block 32 --arg lock=zeros:1 --arg total=zeros:1 --device fermi
// expect: deadlock
__global__ void k(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}
