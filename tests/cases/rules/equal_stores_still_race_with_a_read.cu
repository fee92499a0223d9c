// launch: --grid 1 --block 64 --arg found=zeros:1 --arg out=zeros:64 --accept-equal-stores
// expect: data-race
__global__ void k(int* found, int* out) {
    *found = 1;  // <- data-race
    out[threadIdx.x] = *found;  // <- data-race
}
