// Waiting for the clock ends, but is no barrier.
// launch: --grid 1 --block 64 --arg out=zeros:64
// expect: data-race
// allow: uninitialized-read
__global__ void late_read(int* out) {
    __shared__ int cells[64];
    cells[threadIdx.x] = threadIdx.x;  // <- data-race
    const clock_t before = clock();
    assert(clock() > before);
    for (const long long start = clock64(); clock64() - start < 1000000000;) {}
    out[threadIdx.x] = cells[63 - threadIdx.x];  // <- data-race
}
