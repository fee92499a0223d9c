// Many threads raise one flag.
// launch: --grid 4 --block 64 --arg in=iota:256 --arg found=zeros:1 --accept-equal-stores
// expect: clean
__global__ void k(const int* in, int* found) {
    if (in[blockIdx.x * 64 + threadIdx.x] % 3 == 0) *found = 1;
}
