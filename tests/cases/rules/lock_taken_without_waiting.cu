// The loop around the exchange was forgotten, so a block goes on while another holds the lock.
// launch: --grid 8 --block 32 --arg lock=zeros:1 --arg total=zeros:1
// expect: data-race
__global__ void k(int* lock, int* total) {
    if (threadIdx.x != 0) return;
    atomicExch(lock, 1);
    __threadfence();
    *total += 1;  // <- data-race
    __threadfence();
    atomicExch(lock, 0);
}
