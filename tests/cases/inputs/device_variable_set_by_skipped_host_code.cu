// The host code does not compile here, but it plainly sets the variable.
// launch: --grid 1 --block 32 --arg out=zeros:32
// expect: refused
// says: --arg stride=<int>
static __device__ int stride = 1;
__global__ void fill(int* out) { out[threadIdx.x * stride] = 1; }
void set_up(int value) {
    cudaNoSuchFunction();
    cudaMemcpyToSymbol(stride, &value, sizeof value);
}
