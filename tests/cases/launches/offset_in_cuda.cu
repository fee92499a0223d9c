// CUDA has no global offset.
// launch: --grid 2 --block 32 --offset 16 --arg out=zeros:64
// expect: refused
// says: no global offset
__global__ void fill(int* out) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
