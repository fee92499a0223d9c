// Only made-up divisors are zero.
// launch: --grid 1 --block 64
// expect: clean
// warns: division-by-zero
__global__ void means(const int* sums, const int* counts, int* out) {
    out[threadIdx.x] = sums[threadIdx.x] / counts[threadIdx.x];
}
