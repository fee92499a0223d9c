// The switch accepts equal values only.
// launch: --grid 4 --block 64 --arg in=iota:256 --arg found=zeros:1 --accept-equal-stores
// expect: data-race
__global__ void k(const int* in, int* found) {
    if (in[blockIdx.x * 64 + threadIdx.x] % 3 == 0) *found = blockIdx.x / 3;  // <- data-race
}
