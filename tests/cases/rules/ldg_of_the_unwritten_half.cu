// One buffer holds input and output, and __ldg reads only the input.
// launch: --grid 2 --block 64 --arg data=iota:256
// expect: clean
__global__ void k(int* data) {
    int i = blockIdx.x * 64 + threadIdx.x;
    data[128 + i] = __ldg(&data[127 - i]);
}
