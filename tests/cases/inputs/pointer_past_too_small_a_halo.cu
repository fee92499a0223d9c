// The pointer lies two elements into its buffer, and the kernel goes back three.
// launch: --grid 1 --block 64 --arg in=iota:70@2 --arg out=zeros:64
// expect: out-of-bounds
__global__ void window(const int* in, int* out) {
    int i = threadIdx.x;
    out[i] = in[i - 3] + in[i + 3];  // <- out-of-bounds
}
