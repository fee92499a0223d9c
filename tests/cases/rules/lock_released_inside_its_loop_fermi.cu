// The winner gives the lock back before the loop's end, so lockstep does no harm.
// launch: --grid 2 --block 64 --arg lock=zeros:1 --arg total=zeros:1 --device fermi
// expect: clean
__global__ void k(int* lock, int* total) {
    bool done = false;
    while (!done) {
        if (atomicCAS(lock, 0, 1) == 0) {
            __threadfence();
            *total += 1;
            __threadfence();
            atomicExch(lock, 0);
            done = true;
        }
    }
}
