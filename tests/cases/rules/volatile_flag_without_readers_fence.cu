// The reader loads plain data straight after the poll.
// launch: --grid 2 --block 32 --arg data=zeros:1 --arg ready=zeros:1 --arg out=zeros:1
// expect: data-race
// says: is released, but
__global__ void k(int* data, volatile int* ready, int* out) {
    if (threadIdx.x != 0) return;
    if (blockIdx.x == 0) {
        *data = 7;  // <- data-race
        __threadfence();
        *ready = 1;
    } else {
        while (!*ready) {}
        *out = *data;  // <- data-race
    }
}
