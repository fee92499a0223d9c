// Three warps use a barrier that counts two, so the consumer may meet only one producer.
// launch: --grid 1 --block 96 --arg out=zeros:32
// expect: data-race
// allow: uninitialized-read, barrier-divergence, deadlock
__global__ void k(int* out) {
    __shared__ int tile[64];
    if (threadIdx.x < 64) {
        tile[threadIdx.x] = 1;
        asm volatile("bar.arrive 1, 64;");
    } else {
        asm volatile("bar.sync 1, 64;");
        out[threadIdx.x - 64] = tile[threadIdx.x - 64] + tile[threadIdx.x - 32];
    }
}
