// The loop only loads, but from a new element in each pass.
// launch: --grid 1 --block 32 --arg out=zeros:32
// expect: data-race
__global__ void k(int* out) {
    __shared__ volatile int keys[32];
    keys[threadIdx.x] = 31 - threadIdx.x;  // <- data-race
    int j = 0;
    while (j < 32 && keys[j] > threadIdx.x) ++j;  // <- data-race
    out[threadIdx.x] = j;
}
