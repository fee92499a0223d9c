// The table has one function too few.
// launch: --grid 1 --block 3 --arg out=zeros:3
// expect: assertion-failure
// says: leads to no function
__device__ int one() { return 1; }
__device__ int two() { return 2; }

__global__ void calls(int* out) {
    int (*table[3])() = {one, two};
    out[threadIdx.x] = table[threadIdx.x]();
}
