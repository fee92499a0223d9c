// A size of 0 that the user gave is a size.
// launch: --grid 1 --block 64 --shared 0 --arg out=zeros:64
// expect: out-of-bounds
__global__ void stage(float* out) {
    extern __shared__ float scratch[];
    scratch[threadIdx.x] = 1;  // <- out-of-bounds
    out[threadIdx.x] = 2;
}
