// An unsigned index of -1 is no reason for a buffer of 16 GiB.
// launch: --grid 1 --block 64
// expect: out-of-bounds
__global__ void differences(const int* in, int* out) {
    out[threadIdx.x] = in[threadIdx.x] - in[threadIdx.x - 1];  // <- out-of-bounds
}
