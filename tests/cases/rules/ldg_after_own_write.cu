// Even the thread that wrote may get the old value through the read-only cache.
// launch: --grid 2 --block 64 --arg data=iota:128 --arg out=zeros:128
// expect: data-race
__global__ void k(int* data, int* out) {
    int i = blockIdx.x * 64 + threadIdx.x;
    data[i] = 1;  // <- data-race
    out[i] = __ldg(&data[i]);  // <- data-race
}
