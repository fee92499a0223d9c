// A correct kernel whose dynamic shared memory was not sized, and needs 32 KiB.
// launch: --grid 2 --block 256 --arg out=zeros:512
// expect: clean
// says: no errors if scratch holds 8,192 elements
__global__ void columns(float* out) {
    extern __shared__ float scratch[];
    for (int row = 0; row < 32; ++row) scratch[row * 256 + threadIdx.x] = row;
    out[blockIdx.x * 256 + threadIdx.x] = scratch[31 * 256 + threadIdx.x];
}
