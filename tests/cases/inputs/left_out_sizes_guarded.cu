// With its guard the kernel needs just n elements, so not even a warning is due.
// launch: --grid 4 --block 256 --arg n=1000 --werror
// expect: clean
// says: no errors if a, b and c hold 1,000 elements
__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
